/* The baseline file is JSON Lines: a header, then one sorted line per finding with no commas between them, so that
 * two branches' changes merge line by line. */
#include "report/baseline.h"

#include "report/json_writer.h"
#include "support/json_reader.h"
#include "support/text.h"

#include <string.h>

enum { BASELINE_VERSION = 1 };
#define VERSION_KEY "allocmatch_baseline"

static const char *read_field(Baseline *baseline, JsonReader *reader, const char *key, bool is_required) {
    const char *text = json_read_string(reader, json_member(reader->root, key));
    if (!text && is_required)
        json_fail(reader, reader->root, "this entry has no \"%s\"", key);
    return text ? arena_strdup(baseline->arena, text) : NULL;
}

static void read_line(Baseline *baseline, JsonReader *reader, bool is_first) {
    const cJSON *version = json_member(json_read_object(reader, reader->root, NULL), VERSION_KEY);
    if (version) {
        json_read_version(reader, version, BASELINE_VERSION);
    } else if (is_first) {
        g_clear_error(&reader->error);
        json_fail(reader, reader->root, "this is not a baseline; `allocmatch baseline` writes one");
    } else {
        BaselineEntry entry = {.line = reader->first_line};
        entry.path = read_field(baseline, reader, "path", true);
        entry.function = read_field(baseline, reader, "function", false);
        entry.rule = read_field(baseline, reader, "rule", true);
        entry.origin = read_field(baseline, reader, "origin", false);
        entry.id = read_field(baseline, reader, "id", true);
        g_array_append_val(baseline->entries, entry);
    }
}

Baseline *baseline_parse(const char *path, const char *text, size_t length, GError **error) {
    Arena *arena = arena_new();
    g_autoptr(Baseline) baseline = ARENA_NEW(arena, Baseline, 1);
    *baseline = (Baseline){arena, arena_strdup(arena, path), g_array_new(false, false, sizeof(BaselineEntry))};
    bool is_first = true;
    unsigned line = 1;
    for (size_t start = text_mark_length(text, length); start < length; start++) {
        if (g_ascii_isspace(text[start])) {
            line += text[start] == '\n';
            continue;
        }
        size_t end = start;
        while (end < length && text[end] != '\n' && text[end] != '\r')
            end++;
        JsonReader reader = json_reader_open(path, line, text + start, end - start);
        read_line(baseline, &reader, is_first);
        if (!json_reader_close(&reader, error))
            return NULL;
        is_first = false;
        start = end - 1;
    }
    return g_steal_pointer(&baseline);
}

Baseline *baseline_load(const char *root, const char *path, GError **error) {
    g_autofree char *file = path ? g_strdup(path) : g_build_filename(root, BASELINE_FILE_NAME, NULL);
    if (!path && !g_file_test(file, G_FILE_TEST_EXISTS))
        return baseline_parse(file, "", 0, error);
    g_autofree char *text = NULL;
    size_t length = 0;
    return g_file_get_contents(file, &text, &length, error) ? baseline_parse(file, text, length, error) : NULL;
}

void baseline_free(Baseline *baseline) {
    if (!baseline)
        return;
    g_array_unref(baseline->entries);
    arena_free(baseline->arena);
}

/* `unused` maps ids to queues of entries. */
static bool use_entry(GHashTable *unused, const char *id) {
    GQueue *matches = g_hash_table_lookup(unused, id);
    BaselineEntry *match = matches ? g_queue_pop_head(matches) : NULL;
    if (match)
        match->is_used = true;
    return match != NULL;
}

static bool matches_exactly(GHashTable *unused, G_GNUC_UNUSED Report *report, const ReportEntry *entry) {
    return use_entry(unused, entry->id);
}

/* Which of several allocations stands as the origin changes as code moves, but the others are among the steps. */
static bool matches_by_other_origin(GHashTable *unused, Report *report, const ReportEntry *entry) {
    for (uint32_t i = 0; i < entry->finding.step_count; i++)
        if (use_entry(unused, report_identify(report, &entry->finding, &entry->finding.steps[i].location)))
            return true;
    return false;
}

static void drop_matching(GHashTable *unused, Report *report,
                          bool (*matches)(GHashTable *, Report *, const ReportEntry *)) {
    unsigned kept = 0;
    for (unsigned i = 0; i < report->entries->len; i++)
        if (!matches(unused, report, report_entry(report, i)))
            *report_entry(report, kept++) = *report_entry(report, i);
    report->baselined_count += report->entries->len - kept;
    g_array_set_size(report->entries, kept);
}

void baseline_apply(Baseline *baseline, Report *report) {
    if (baseline->entries->len == 0)
        return;
    g_autoptr(GHashTable) unused = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    for (unsigned i = 0; i < baseline->entries->len; i++) {
        BaselineEntry *entry = baseline_entry(baseline, i);
        entry->is_used = false;
        if (!g_hash_table_contains(unused, entry->id))
            g_hash_table_insert(unused, (char *)entry->id, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(unused, entry->id), entry);
    }
    drop_matching(unused, report, matches_exactly);
    drop_matching(unused, report, matches_by_other_origin);
}

void baseline_record(Baseline *baseline, const Report *report) {
    for (unsigned i = 0; i < report->entries->len; i++) {
        const ReportEntry *found = report_entry(report, i);
        const Location *location = &found->finding.location;
        BaselineEntry entry = {
            .path = arena_strdup(baseline->arena, location->path),
            .function =
                location->function && *location->function ? arena_strdup(baseline->arena, location->function) : NULL,
            .rule = found->finding.rule->id,
            .id = arena_strdup(baseline->arena, found->id),
            .is_used = true,
        };
        const char *origin = found->finding.origin.location.path;
        if (origin && !g_path_is_absolute(origin) && strcmp(origin, entry.path) != 0)
            entry.origin = arena_strdup(baseline->arena, origin);
        g_array_append_val(baseline->entries, entry);
    }
}

static int compare_entries(const void *left, const void *right) {
    const BaselineEntry *a = left;
    const BaselineEntry *b = right;
    int order = strcmp(a->path, b->path);
    order = order ? order : g_strcmp0(a->function, b->function);
    order = order ? order : strcmp(a->rule, b->rule);
    return order ? order : strcmp(a->id, b->id);
}

char *baseline_print(Baseline *baseline) {
    g_array_sort(baseline->entries, compare_entries);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "{\"" VERSION_KEY "\":%d}\n", BASELINE_VERSION);
    for (unsigned i = 0; i < baseline->entries->len; i++) {
        const BaselineEntry *entry = baseline_entry(baseline, i);
        cJSON *line = cJSON_CreateObject();
        json_add_text(line, "path", entry->path);
        json_add_text(line, "function", entry->function);
        json_add_text(line, "rule", entry->rule);
        json_add_text(line, "origin", entry->origin);
        json_add_text(line, "id", entry->id);
        json_print_and_delete(out, line, false);
    }
    return g_string_free(out, false);
}
