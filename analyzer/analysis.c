#include "analysis.h"

#include "indexer/link.h"
#include "indexer/recent.h"
#include "support/path.h"

#include <time.h>

struct Analysis {
    AnalysisOptions options;
    Project *project;
    Indexer *indexer;
    GPtrArray *listed;    /* a Unit for each of the project's sources */
    GHashTable *borrowed; /* path -> Unit, for headers parsed alone and an editor's new files */
    GPtrArray *units;     /* those of the latest run */
    RecentRuns *recent;   /* for an editor, else NULL */
};

static double own_cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

Analysis *analysis_open(const AnalysisOptions *options, GError **error) {
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    Project *project = analysis->project = project_discover(options, error);
    if (!project)
        return NULL;
    analysis->options = *options;
    analysis->options.directory = project->directory;
    analysis->indexer = indexer_new(&analysis->options, project, error);
    if (!analysis->indexer)
        return NULL;
    analysis->listed = indexer_make_units(project);
    analysis->borrowed = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)indexer_free_unit);
    analysis->units = g_ptr_array_new();
    analysis->recent = options->for_editor ? recent_runs_new(config_families(project->config)) : NULL;
    return g_steal_pointer(&analysis);
}

void analysis_close(Analysis *analysis) {
    if (!analysis)
        return;
    g_clear_pointer(&analysis->units, g_ptr_array_unref);
    g_clear_pointer(&analysis->recent, recent_runs_free);
    g_clear_pointer(&analysis->listed, g_ptr_array_unref);
    g_clear_pointer(&analysis->borrowed, g_hash_table_unref);
    g_clear_pointer(&analysis->indexer, indexer_free);
    g_clear_pointer(&analysis->project, project_free);
    g_free(analysis);
}

const char *const *analysis_settings_files(const Analysis *analysis) {
    return (const char *const *)analysis->project->settings_files->pdata;
}

char *analysis_project_key(const char *directory) {
    return project_key(directory);
}

/* ---- Units ---- */

/* Adds what `unit` includes, or also its own source, to a set of names. */
static void add_read_files(GHashTable *names, const Unit *unit, bool with_source) {
    const Manifest *manifest = unit->entry ? unit->entry->manifest : NULL;
    if (with_source)
        g_hash_table_add(names, (void *)unit->source->name);
    for (uint32_t i = 0; manifest && i < manifest->dependency_count; i++) {
        const Dependency *file = &manifest->dependencies[i];
        if (file->is_seen && (!file->is_system || file->path[0] != '/') && strcmp(file->path, unit->source->name) != 0)
            g_hash_table_add(names, (void *)file->path);
    }
}

static GHashTable *read_files(const GPtrArray *units) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < units->len; i++)
        add_read_files(names, units->pdata[i], true);
    return names;
}

static void update(Analysis *analysis, GPtrArray *units) {
    indexer_check(analysis->indexer, units);
    indexer_parse(analysis->indexer, units);
    g_ptr_array_extend(analysis->units, units, NULL, NULL);
}

static void borrow_unless_read(Analysis *analysis, GPtrArray *units, GHashTable *read, const Header *file) {
    if (g_hash_table_contains(read, file->name))
        return;
    Unit *unit = g_hash_table_lookup(analysis->borrowed, file->path);
    if (!unit) {
        unit = indexer_new_unit(project_borrow(analysis->project, file->path, file->is_required));
        g_hash_table_insert(analysis->borrowed, (void *)unit->source->command.path, unit);
    }
    g_hash_table_add(read, (void *)unit->source->name);
    g_ptr_array_add(units, unit);
}

/* The project's headers and the editor's files that no unit has read. */
static void update_unread(Analysis *analysis, const Overlay *overlays, unsigned overlay_count) {
    const Project *project = analysis->project;
    if (!project->headers->len && !overlay_count)
        return;
    g_autoptr(GHashTable) read = read_files(analysis->units);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    for (unsigned i = 0; i < project->headers->len; i++)
        borrow_unless_read(analysis, units, read, &g_array_index(project->headers, Header, i));
    for (unsigned i = 0; i < overlay_count && analysis->options.for_editor; i++)
        borrow_unless_read(analysis, units, read,
                           &(Header){overlays[i].path, path_from_root(project->root, overlays[i].path), false});
    update(analysis, units);

    /* A header that another of them includes is better read there, since it may not stand alone. */
    g_autoptr(GHashTable) included = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < units->len; i++)
        if (!unit_trouble(units->pdata[i]))
            add_read_files(included, units->pdata[i], false);
    for (unsigned i = 0; i < units->len; i++)
        if (unit_trouble(units->pdata[i]) && g_hash_table_contains(included, ((Unit *)units->pdata[i])->source->name))
            g_ptr_array_remove(analysis->units, units->pdata[i]);
}

/* What the cache has lost since its manifest was read is parsed again. */
static const IrUnit *const *load_units(Analysis *analysis, unsigned *count) {
    Indexer *indexer = analysis->indexer;
    indexer_load(indexer, analysis->units);
    indexer_parse(indexer, analysis->units);
    indexer_end_run(indexer);
    return link_units(indexer->store, analysis->units, indexer->arena, count);
}

const IrUnit *const *analysis_units(Analysis *analysis, unsigned *count) {
    return load_units(analysis, count);
}

/* ---- The result ---- */

static void add_problem(GArray *problems, AnalysisResult *result, const Unit *unit) {
    const SourceFile *source = unit->source;
    const Trouble *trouble = unit_trouble(unit);
    const char *remark = unit->entry ? unit->entry->manifest->remark : NULL;
    Problem problem = {.location.path = arena_strdup(result->arena, source->name)};
    if (trouble) {
        bool is_elsewhere = trouble->path && strcmp(trouble->path, source->name) != 0;
        problem.cause = !is_elsewhere ? arena_strdup(result->arena, trouble->cause)
                                      : arena_printf(result->arena, "in %s:%u:%u: %s", trouble->path, trouble->line,
                                                     trouble->column, trouble->cause);
        problem.location.line = problem.location.end_line = is_elsewhere ? 0 : trouble->line;
        problem.location.column = problem.location.end_column = is_elsewhere ? 0 : trouble->column;
        problem.advice = arena_strdup(result->arena, trouble->advice);
        problem.is_fatal = source->is_required;
        result->stats.skipped_units += !problem.is_fatal;
    } else if (remark) {
        problem.cause = arena_strdup(result->arena, remark);
        problem.advice = "give flags that Clang can follow in " CONFIG_FILE_NAME;
        problem.is_remark = true;
    }
    if (problem.cause)
        g_array_append_val(problems, problem);
}

static const char *const *sorted_names(Arena *arena, GHashTable *set) {
    unsigned count;
    g_autofree void **keys = g_hash_table_get_keys_as_array(set, &count);
    qsort(keys, count, sizeof *keys, path_compare);
    const char **names = ARENA_NEW(arena, const char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        names[i] = arena_strdup(arena, keys[i]);
    return names;
}

static void describe_units(const Analysis *analysis, AnalysisResult *result) {
    const GPtrArray *units = analysis->units;
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(Problem));
    result->commands = ARENA_NEW(result->arena, CompileCommand, units->len);
    for (unsigned i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        add_problem(problems, result, unit);
        if (!unit->source->is_header && !unit->source->refusal)
            result->commands[result->command_count++] = unit->source->command;
        result->stats.cached_units += unit->entry && !unit->is_fresh;
        result->stats.parsed_units += unit->is_fresh;
    }
    result->problems = arena_copy(result->arena, problems->data, problems->len * sizeof(Problem));
    result->problem_count = problems->len;
    /* Context may be skipped, but a run in which nothing parsed is not clean. */
    for (unsigned i = 0;
         i < problems->len && result->stats.skipped_units == units->len && !analysis->options.for_editor; i++)
        result->problems[i].is_fatal = true;
    g_autoptr(GHashTable) files = read_files(units);
    result->files = sorted_names(result->arena, files);
    result->stats.units = units->len;
}

static AnalysisResult *start_run(Analysis *analysis, const Overlay *overlays, unsigned overlay_count) {
    Arena *arena = arena_new();
    AnalysisResult *result = ARENA_NEW(arena, AnalysisResult, 1);
    result->arena = arena;
    result->root = arena_strdup(arena, analysis->project->root);
    result->config = analysis->project->config;
    result->stats.parse_seconds = -own_cpu_seconds() - pool_cpu_seconds(analysis->indexer->pool);
    g_ptr_array_set_size(analysis->units, 0);
    indexer_start_run(analysis->indexer, overlays, overlay_count);
    return result;
}

static AnalysisResult *end_run(Analysis *analysis, AnalysisResult *result) {
    indexer_end_run(analysis->indexer);
    describe_units(analysis, result);
    result->stats.cache_failure = arena_strdup(result->arena, cache_write_failure(analysis->indexer->store->cache));
    result->stats.parse_seconds +=
        own_cpu_seconds() + pool_cpu_seconds(analysis->indexer->pool) - result->stats.engine_seconds;
    return result;
}

void analysis_result_free(AnalysisResult *result) {
    if (result)
        arena_free(result->arena);
}

/* ---- Findings ---- */

static EngineResult find_faults(Analysis *analysis, AnalysisResult *result) {
    Indexer *indexer = analysis->indexer;
    uint32_t edit_count;
    files_edited(indexer->store->files, &edit_count);
    Cache *cache = edit_count ? NULL : indexer->store->cache;
    EngineResult found;
    if (cache && link_read_result(cache, link_key(indexer, analysis->units), result->arena, &found))
        return found;
    unsigned count;
    const IrUnit *const *units = load_units(analysis, &count);
    double start = own_cpu_seconds();
    found = analysis->recent ? recent_runs_find_faults(analysis->recent, link_shape(indexer, analysis->units), units,
                                                       count, result->arena)
                             : engine_run(units, count, config_families(result->config), result->arena);
    result->stats.engine_seconds = own_cpu_seconds() - start;
    link_write_result(cache, link_key(indexer, analysis->units), &found);
    return found;
}

static bool is_selected(const Project *project, const Location *location) {
    g_autofree char *path = location->path ? path_absolute(project->root, location->path) : NULL;
    for (unsigned i = 0; path && i < project->selection->len; i++)
        if (path_is_within(path, project->selection->pdata[i]))
            return true;
    return false;
}

/* Without a project around them, the PATHs are all that was analysed, and so own whatever their headers hold. */
static bool selects_everything(const Project *project) {
    return !project->selection->len || !project->has_context;
}

static bool touches_selection(const Project *project, const Finding *finding) {
    bool touches = selects_everything(project) || is_selected(project, &finding->location) ||
                   is_selected(project, &finding->origin.location) ||
                   is_selected(project, &finding->release.location) || is_selected(project, &finding->earlier.location);
    for (uint32_t i = 0; i < finding->step_count && !touches; i++)
        touches = is_selected(project, &finding->steps[i].location);
    return touches;
}

static void keep_findings(const Project *project, const EngineResult *found, AnalysisResult *result) {
    result->findings = found->findings;
    for (uint32_t i = 0; i < found->finding_count; i++) {
        Finding finding = found->findings[i];
        if (touches_selection(project, &finding) && config_apply(project->config, &finding))
            result->findings[result->finding_count++] = finding;
    }
}

AnalysisResult *analysis_run(Analysis *analysis, const Overlay *overlays, unsigned overlay_count, GError **error) {
    (void)error;
    AnalysisResult *result = start_run(analysis, overlays, overlay_count);
    update(analysis, analysis->listed);
    update_unread(analysis, overlays, overlay_count);
    EngineResult found = find_faults(analysis, result);
    keep_findings(analysis->project, &found, result);
    result->stats.functions = found.function_count;
    result->stats.over_budget_functions = found.over_budget_count;
    return end_run(analysis, result);
}

AnalysisResult *analysis_index(Analysis *analysis, unsigned shard, unsigned shard_count) {
    AnalysisResult *result = start_run(analysis, NULL, 0);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    /* Neighbours share headers, so a shard is a run of them. */
    for (unsigned i = 0; i < analysis->listed->len; i++)
        if ((uint64_t)i * shard_count / analysis->listed->len == shard)
            g_ptr_array_add(units, analysis->listed->pdata[i]);
    update(analysis, units);
    if (shard_count == 1)
        update_unread(analysis, NULL, 0);
    indexer_load(analysis->indexer, analysis->units);
    indexer_parse(analysis->indexer, analysis->units);
    return end_run(analysis, result);
}

bool analysis_selects_unit(const Analysis *analysis, const IrUnit *unit) {
    bool is_chosen = selects_everything(analysis->project);
    for (uint32_t i = 0; i < unit->file_count && !is_chosen; i++)
        is_chosen = is_selected(analysis->project, &(Location){.path = unit->files[i].path});
    return is_chosen;
}
