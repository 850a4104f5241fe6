/* Findings count lines and byte columns from 1; the protocol counts from 0, in the encoding that was agreed. */
#include "lsp/view.h"

#include "report/formats.h"
#include "report/suppression.h"
#include "support/text.h"

#include <string.h>

enum { LEVEL_ERROR = 1, LEVEL_WARNING = 2, LEVEL_INFORMATION = 3 };

const Document *view_document(const View *view, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, view->report->root);
    for (unsigned i = 0; i < view->documents->len; i++) {
        const Document *document = view->documents->pdata[i];
        if (g_str_equal(document->path, absolute))
            return document;
    }
    return NULL;
}

/* The root as the editor spells it, which may be through a symbolic link; another spelling would open a second
 * buffer for the same file. */
static char *editor_root(const View *view) {
    const char *root = view->report->root;
    for (unsigned i = 0; i < view->documents->len; i++) {
        const Document *document = view->documents->pdata[i];
        if (!g_str_has_prefix(document->path, root))
            continue;
        const char *tail = document->path + strlen(root);
        g_autofree char *spelled = g_filename_from_uri(document->uri, NULL, NULL);
        if (*tail == '/' && g_str_has_suffix(spelled, tail) && !g_str_equal(spelled, tail))
            return g_strndup(spelled, strlen(spelled) - strlen(tail));
    }
    return g_strdup(root);
}

char *view_uri(const View *view, const char *path) {
    const Document *document = view_document(view, path);
    if (document)
        return g_strdup(document->uri);
    g_autofree char *root = editor_root(view);
    g_autofree char *absolute = g_canonicalize_filename(path, root);
    return g_filename_to_uri(absolute, NULL, NULL);
}

static cJSON *new_position(uint32_t line, size_t character) {
    cJSON *position = cJSON_CreateObject();
    cJSON_AddNumberToObject(position, "line", line > 0 ? line - 1 : 0);
    cJSON_AddNumberToObject(position, "character", (double)character);
    return position;
}

/* Editors drop a file's byte order mark, so it counts only if it came in the text of a buffer. */
static cJSON *position_at(const View *view, const Source *source, size_t offset) {
    uint32_t line = source_line_at(source, offset);
    uint32_t column = source_column_at(source, offset);
    size_t mark = line == 1 ? text_mark_length(source->text, offset) : 0;
    bool mark_counts = mark > 0 && view_document(view, source->path);
    if (view->encoding == ENCODING_UTF8)
        return new_position(line, column - 1 - (mark_counts ? 0 : mark));
    return new_position(line, source_utf16_column(source, line, column) - 1 + mark_counts);
}

static cJSON *new_range(cJSON *start, cJSON *end) {
    cJSON *range = cJSON_CreateObject();
    cJSON_AddItemToObject(range, "start", start);
    cJSON_AddItemToObject(range, "end", end);
    return range;
}

static cJSON *range_of_bytes(const View *view, const Source *source, size_t start, size_t end) {
    return new_range(position_at(view, source, start), position_at(view, source, end));
}

static cJSON *range_at_line_start(uint32_t line) {
    return new_range(new_position(line, 0), new_position(line, 0));
}

static cJSON *range_of_location(const View *view, const Location *location) {
    const Source *source = sources_at(view->report->sources, location);
    if (!source)
        return range_at_line_start(location->line);
    size_t start = 0;
    size_t end = 0;
    source_span(source, location, &start, &end);
    return range_of_bytes(view, source, start, end);
}

static cJSON *new_diagnostic(cJSON *range, int level, const char *code, const char *message) {
    cJSON *diagnostic = cJSON_CreateObject();
    cJSON_AddItemToObject(diagnostic, "range", range);
    cJSON_AddNumberToObject(diagnostic, "severity", level);
    cJSON_AddStringToObject(diagnostic, "source", "allocmatch");
    cJSON_AddStringToObject(diagnostic, "code", code);
    cJSON_AddStringToObject(diagnostic, "message", message);
    return diagnostic;
}

static bool is_same_place(const Location *a, const Location *b) {
    return g_strcmp0(a->path, b->path) == 0 && a->line == b->line && a->column == b->column;
}

static void add_related(const View *view, cJSON *related, const Step *step) {
    const Location *location = &step->location;
    if (!location->path)
        return;
    g_autofree char *uri = view_uri(view, location->path);
    cJSON *item = cJSON_CreateObject();
    cJSON *place = cJSON_AddObjectToObject(item, "location");
    cJSON_AddStringToObject(place, "uri", uri);
    cJSON_AddItemToObject(place, "range", range_of_location(view, location));
    cJSON_AddStringToObject(item, "message", step->message);
    cJSON_AddItemToArray(related, item);
}

static bool is_among(const Location *location, const Step *steps, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (is_same_place(location, &steps[i].location))
            return true;
    return false;
}

/* The allocation first, since some editors show only one; then the rest of the trace. */
static cJSON *related_information(const View *view, const Finding *finding) {
    cJSON *related = cJSON_CreateArray();
    Step ends[MAX_OTHER_ENDS];
    unsigned end_count = finding_other_ends(finding, ends);
    for (unsigned i = 0; i < end_count; i++)
        add_related(view, related, &ends[i]);
    for (uint32_t i = 0; i < finding->step_count; i++) {
        const Step *step = &finding->steps[i];
        if (!is_same_place(&step->location, &finding->location) && !is_among(&step->location, ends, end_count))
            add_related(view, related, step);
    }
    return related;
}

cJSON *view_finding(const View *view, const ReportEntry *entry) {
    const Finding *finding = &entry->finding;
    g_autofree char *message = format_paragraph(entry);
    int level = finding->severity == SEVERITY_ERROR ? LEVEL_ERROR : LEVEL_WARNING;
    cJSON *diagnostic = new_diagnostic(range_of_location(view, &finding->location), level, finding->rule->id, message);
    if (finding->rule->cwe && finding->rule->cwe[0]) {
        g_autofree char *page =
            g_strdup_printf("https://cwe.mitre.org/data/definitions/%s.html", finding->rule->cwe[0]);
        cJSON_AddStringToObject(cJSON_AddObjectToObject(diagnostic, "codeDescription"), "href", page);
    }
    cJSON_AddItemToObject(diagnostic, "relatedInformation", related_information(view, finding));
    return diagnostic;
}

static cJSON *new_not_analysed(cJSON *range, const char *extent, const char *cause) {
    g_autofree char *message = g_strconcat(extent, ": ", cause, NULL);
    return new_diagnostic(range, LEVEL_INFORMATION, "not-analysed", message);
}

cJSON *view_problem(const View *view, const Problem *problem) {
    g_autofree char *cause = format_problem_paragraph(problem);
    return new_not_analysed(range_of_location(view, &problem->location), "not fully analysed", cause);
}

cJSON *view_failure(const char *cause) {
    return new_not_analysed(range_at_line_start(1), "not analysed", cause);
}

static cJSON *workspace_edit(const View *view, const Fix *fix) {
    g_autofree char *uri = view_uri(view, fix->source->path);
    cJSON *edit = cJSON_CreateObject();
    cJSON *changes = cJSON_AddArrayToObject(cJSON_AddObjectToObject(edit, "changes"), uri);
    for (const Edit *part = fix->edits; part < fix->edits + fix->edit_count; part++) {
        cJSON *change = cJSON_CreateObject();
        cJSON_AddItemToObject(change, "range", range_of_bytes(view, fix->source, part->start, part->end));
        cJSON_AddStringToObject(change, "newText", part->text);
        cJSON_AddItemToArray(changes, change);
    }
    return edit;
}

static void add_action(const View *view, cJSON *actions, const ReportEntry *entry, const Fix *fix) {
    if (!fix)
        return;
    cJSON *action = cJSON_CreateObject();
    cJSON_AddStringToObject(action, "title", fix->title);
    cJSON_AddStringToObject(action, "kind", "quickfix");
    cJSON_AddBoolToObject(action, "isPreferred", fix == entry->fix);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(action, "diagnostics"), view_finding(view, entry));
    cJSON_AddItemToObject(action, "edit", workspace_edit(view, fix));
    cJSON_AddItemToArray(actions, action);
}

static bool touches_lines(const Location *location, int64_t first, int64_t last) {
    return location->line <= last && MAX(location->line, location->end_line) >= first;
}

void view_actions(const View *view, const Document *document, int first_line, int last_line, cJSON *actions) {
    g_autoptr(Arena) arena = arena_new();
    for (unsigned i = 0; i < view->report->entries->len; i++) {
        const ReportEntry *entry = report_entry(view->report, i);
        const Finding *finding = &entry->finding;
        if (!touches_lines(&finding->location, (int64_t)first_line + 1, (int64_t)last_line + 1) ||
            view_document(view, finding->location.path) != document)
            continue;
        add_action(view, actions, entry, entry->fix);
        add_action(view, actions, entry, suppression_fix(view->report->sources, finding, arena));
    }
}
