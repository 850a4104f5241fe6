/* Half-typed code hides facts, such as the destructor call that made a placement right, so it can make correct code
 * elsewhere look wrong. A parse error that saved code lacks therefore unsettles the project: findings may go, and
 * those from before may come back, but no new one shows until the error is gone. */
#include "lsp/live_project.h"

#include "report/baseline.h"

static GHashTable *new_string_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void clear_overlay(void *element) {
    const Overlay *overlay = element;
    g_free((char *)overlay->path);
    g_ref_string_release((char *)overlay->text);
}

static void open_analysis(LiveProject *project) {
    project->settings = watch_new();
    project->inputs = watch_new();
    project->is_stale = true;
    AnalysisOptions options = project->options->analysis;
    options.directory = project->directory;
    options.for_editor = true;
    int64_t read_time = g_get_real_time();
    project->analysis = analysis_open(&options, &project->failure);
    if (project->analysis)
        for (const char *const *path = analysis_settings_files(project->analysis); *path; path++)
            watch_add(project->settings, *path, read_time);
}

static void forget_run(LiveProject *project) {
    g_clear_pointer(&project->report, report_free);
    g_clear_pointer(&project->result, analysis_result_free);
    g_array_set_size(project->overlays, 0);
    g_clear_error(&project->failure);
}

static void close_analysis(LiveProject *project) {
    forget_run(project);
    g_clear_pointer(&project->analysis, analysis_close);
    watch_free(project->settings);
    watch_free(project->inputs);
}

LiveProject *live_project_open(const LiveOptions *options, const char *directory) {
    LiveProject *project = g_new0(LiveProject, 1);
    project->options = options;
    project->directory = g_strdup(directory);
    project->overlays = g_array_new(FALSE, FALSE, sizeof(Overlay));
    g_array_set_clear_func(project->overlays, clear_overlay);
    project->lasting_problems = new_string_set();
    project->settled_findings = new_string_set();
    open_analysis(project);
    return project;
}

void live_project_reopen(LiveProject *project) {
    close_analysis(project);
    open_analysis(project);
}

void live_project_close(LiveProject *project) {
    close_analysis(project);
    g_array_unref(project->overlays);
    g_hash_table_unref(project->lasting_problems);
    g_hash_table_unref(project->settled_findings);
    g_free(project->directory);
    g_free(project);
}

/* Without the line, which moves with every edit above it. */
static char *problem_key(const Problem *problem) {
    return g_strconcat(problem->cause, "\n", problem->location.path, NULL);
}

bool live_project_problem_is_lasting(const LiveProject *project, const Problem *problem) {
    g_autofree char *key = problem_key(problem);
    return g_hash_table_contains(project->lasting_problems, key);
}

static bool is_header(const AnalysisResult *result, const char *path) {
    for (unsigned i = 0; i < result->command_count; i++)
        if (g_str_equal(result->commands[i].path, path))
            return false;
    return true;
}

/* An edit to a source can break only that source; an edit to a header can break any. */
static void note_lasting_problems(LiveProject *project, const GPtrArray *documents) {
    const AnalysisResult *result = project->result;
    g_autoptr(GHashTable) edited = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < documents->len; i++) {
        const Document *document = documents->pdata[i];
        if (document->is_modified && is_header(result, document->path))
            return;
        if (document->is_modified)
            g_hash_table_add(edited, document->path);
    }
    if (g_hash_table_size(edited) == 0)
        g_hash_table_remove_all(project->lasting_problems);
    for (unsigned i = 0; i < result->problem_count; i++) {
        g_autofree char *path = g_canonicalize_filename(result->problems[i].location.path, result->root);
        if (!g_hash_table_contains(edited, path))
            g_hash_table_add(project->lasting_problems, problem_key(&result->problems[i]));
    }
}

static bool is_half_typed(const LiveProject *project) {
    for (unsigned i = 0; i < project->result->problem_count; i++) {
        const Problem *problem = &project->result->problems[i];
        if (!problem->is_remark && !live_project_problem_is_lasting(project, problem))
            return true;
    }
    return false;
}

static void note_settled_findings(LiveProject *project) {
    g_hash_table_remove_all(project->settled_findings);
    for (unsigned i = 0; i < project->report->entries->len; i++)
        g_hash_table_add(project->settled_findings, g_strdup(report_entry(project->report, i)->fingerprint));
}

static void withhold_new_findings(LiveProject *project) {
    Report *report = project->report;
    unsigned kept = 0;
    for (unsigned i = 0; i < report->entries->len; i++)
        if (g_hash_table_contains(project->settled_findings, report_entry(report, i)->fingerprint))
            *report_entry(report, kept++) = *report_entry(report, i);
    g_array_set_size(report->entries, kept);
}

static void watch_input(LiveProject *project, const char *path, int64_t read_time) {
    g_autofree char *absolute = g_canonicalize_filename(path, project->result->root);
    watch_add(project->inputs, absolute, read_time);
}

static void apply_baseline(LiveProject *project, int64_t read_time) {
    const char *path = project->options->baseline_path;
    watch_input(project, path ? path : BASELINE_FILE_NAME, read_time);
    g_autoptr(Baseline) baseline = baseline_load(project->result->root, path, &project->failure);
    if (baseline)
        baseline_apply(baseline, project->report);
}

static void take_overlays(LiveProject *project, const GPtrArray *documents) {
    for (unsigned i = 0; i < documents->len; i++) {
        const Document *document = documents->pdata[i];
        Overlay overlay = {g_strdup(document->path), g_ref_string_acquire(document->text),
                           g_ref_string_length(document->text)};
        g_array_append_val(project->overlays, overlay);
    }
}

void live_project_run(LiveProject *project, const GPtrArray *documents) {
    project->is_stale = false;
    if (!project->analysis)
        return;
    int64_t start_time = g_get_real_time();
    forget_run(project);
    take_overlays(project, documents);
    const Overlay *overlays = (const Overlay *)project->overlays->data;
    project->result = analysis_run(project->analysis, overlays, documents->len, &project->failure);
    if (!project->result)
        return;

    for (const char *const *path = project->result->files; *path; path++)
        watch_input(project, *path, start_time);
    project->report = report_new(project->result->root, overlays, documents->len);
    report_add_result(project->report, project->result);
    if (!project->options->no_baseline)
        apply_baseline(project, start_time);

    note_lasting_problems(project, documents);
    if (is_half_typed(project))
        withhold_new_findings(project);
    else
        note_settled_findings(project);
}
