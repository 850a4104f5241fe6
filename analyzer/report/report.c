/* Collects findings: identifies them, applies suppression comments and finds their fixes. */
#include "report/report.h"

#include "project/config.h"
#include "report/suppression.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

Report *report_new(const char *root, const Overlay *overlays, unsigned overlay_count) {
    Arena *arena = arena_new();
    Report *report = ARENA_NEW(arena, Report, 1);
    *report = (Report){
        .arena = arena,
        .root = arena_strdup(arena, root),
        .sources = sources_new(root, overlays, overlay_count),
        .entries = g_array_new(false, false, sizeof(ReportEntry)),
        .problems = g_array_new(false, false, sizeof(Problem)),
        .suppressions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .occurrences = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return report;
}

void report_free(Report *report) {
    if (!report)
        return;
    sources_free(report->sources);
    g_array_unref(report->entries);
    g_array_unref(report->problems);
    g_hash_table_unref(report->suppressions);
    g_hash_table_unref(report->occurrences);
    arena_free(report->arena);
}

/* ---- Identity. Baselines store it, so what goes into the hash must never change within a format version. ---- */

static void append_code(GString *key, Sources *sources, const Location *location) {
    const Source *source = sources_at(sources, location);
    g_string_append_printf(key, "\n%s\n", location->function ? location->function : "");
    if (!source)
        return;
    size_t start = 0;
    size_t end = 0;
    source_span(source, location, &start, &end);
    const Token *after = tokens_from(source->code, source->text + end);
    for (const Token *token = tokens_from(source->code, source->text + start); token < after; token++)
        if (token->kind != TOKEN_DIRECTIVE)
            g_string_append_len(key, token->start, token->end - token->start);
}

char *report_identify(Report *report, const Finding *finding, const Location *origin) {
    g_autoptr(GString) key = g_string_new(finding->rule->id);
    g_string_append_printf(key, "\n%s", finding->location.path ? finding->location.path : "");
    append_code(key, report->sources, &finding->location);
    /* A system header's text differs from one machine to the next. */
    if (!origin->is_system)
        append_code(key, report->sources, origin);
    return arena_printf(report->arena, "%016" PRIx64, XXH3_64bits(key->str, key->len));
}

/* ---- Suppression ---- */

GArray *report_suppressions(Report *report, const char *path) {
    GArray *suppressions = g_hash_table_lookup(report->suppressions, path);
    if (suppressions)
        return suppressions;
    suppressions = g_array_new(false, false, sizeof(Suppression));
    g_hash_table_insert(report->suppressions, g_strdup(path), suppressions);
    const Source *source = sources_get(report->sources, path);
    if (source)
        suppressions_read(source, report->arena, suppressions);
    return suppressions;
}

static bool suppress_at(Report *report, const Rule *rule, const Location *location) {
    if (!location->line || !location->path || location->is_system)
        return false;
    GArray *suppressions = report_suppressions(report, location->path);
    bool is_suppressed = false;
    for (unsigned i = 0; i < suppressions->len; i++) {
        Suppression *suppression = &g_array_index(suppressions, Suppression, i);
        if (suppression->last_line >= location->line &&
            suppression->first_line <= MAX(location->line, location->end_line) &&
            strcmp(suppression->name, rule->id) == 0)
            is_suppressed = suppression->is_used = true;
    }
    return is_suppressed;
}

/* Visits every end, so that none of the comments there counts as stale. */
static bool suppress(Report *report, const Finding *finding) {
    bool is_suppressed = suppress_at(report, finding->rule, &finding->location);
    is_suppressed |= suppress_at(report, finding->rule, &finding->origin.location);
    is_suppressed |= suppress_at(report, finding->rule, &finding->release.location);
    is_suppressed |= suppress_at(report, finding->rule, &finding->earlier.location);
    return is_suppressed;
}

/* ---- Adding ---- */

ReportEntry *report_add(Report *report, const Finding *finding) {
    char *id = report_identify(report, finding, &finding->origin.location);
    unsigned occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(report->occurrences, id)) + 1;
    g_hash_table_insert(report->occurrences, id, GUINT_TO_POINTER(occurrence));
    if (suppress(report, finding)) {
        report->suppressed_count++;
        return NULL;
    }
    ReportEntry entry = {
        .finding = *finding,
        .id = id,
        .fingerprint = arena_printf(report->arena, "%s-%u", id, occurrence),
        .fix = fix_for_finding(report->sources, finding, report->arena),
    };
    g_array_append_val(report->entries, entry);
    return report_entry(report, report->entries->len - 1);
}

void report_add_result(Report *report, const AnalysisResult *result) {
    for (unsigned i = 0; i < result->finding_count; i++) {
        ReportEntry *entry = report_add(report, &result->findings[i]);
        if (entry && entry->fix && config_excludes(result->config, entry->fix->source->path))
            entry->fix = NULL;
    }
    g_array_append_vals(report->problems, result->problems, result->problem_count);
}

bool report_is_incomplete(const Report *report) {
    for (unsigned i = 0; i < report->problems->len; i++)
        if (report_problem(report, i)->is_fatal)
            return true;
    return false;
}

/* ---- Wording ---- */

bool locations_start_together(const Location *a, const Location *b) {
    return a->line == b->line && a->column == b->column && g_strcmp0(a->path, b->path) == 0;
}

static const char *describe_end(const Finding *finding, const End *end) {
    for (uint32_t i = 0; i < finding->step_count; i++)
        if (locations_start_together(&finding->steps[i].location, &end->location))
            return finding->steps[i].message;
    if (end->form == FORM_STACK || end->form == FORM_STATIC || end->form == FORM_LITERAL)
        return "the storage is declared here";
    if (end->form == FORM_PLACEMENT)
        return "constructed here";
    if (end->form == FORM_DESTRUCTOR)
        return "destroyed here";
    if (end == &finding->release)
        return end->form == FORM_NONE ? "lost here" : "released here";
    return end == &finding->earlier && finding->rule == &rule_double_free ? "first released here" : "allocated here";
}

unsigned finding_other_ends(const Finding *finding, Step others[MAX_OTHER_ENDS]) {
    const End *ends[MAX_OTHER_ENDS] = {&finding->origin, &finding->earlier, &finding->release};
    unsigned count = 0;
    for (unsigned i = 0; i < MAX_OTHER_ENDS; i++) {
        const Location *location = &ends[i]->location;
        bool is_new = location->path && !locations_start_together(location, &finding->location);
        for (unsigned j = 0; j < count; j++)
            is_new &= !locations_start_together(location, &others[j].location);
        if (is_new)
            others[count++] = (Step){*location, describe_end(finding, ends[i])};
    }
    return count;
}

const char *severity_name(Severity severity) {
    return severity == SEVERITY_ERROR ? "error" : "warning";
}

const char *reproduction_name(ReproductionStatus status) {
    static const char *const names[] = {
        [REPRODUCTION_CONFIRMED] = "confirmed",
        [REPRODUCTION_NOT_REACHED] = "not-reached",
        [REPRODUCTION_NOT_OBSERVED] = "not-observed",
        [REPRODUCTION_NOT_BUILT] = "not-built",
    };
    return names[status];
}
