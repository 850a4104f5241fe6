/* SARIF 2.1.0, within what GitHub code scanning requires and shows. */
#include "report/formats.h"
#include "report/json_writer.h"
#include "report/rule_page.h"

#include <string.h>

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT_ID "%SRCROOT%"

/* GitHub keeps no more steps of a result than this. */
enum { MOST_STEPS = 1000 };

/* ---- Messages ---- */

/* Braces are placeholders, and [text](target) is a link. Brackets that cannot form one, as in new[], stay readable. */
static void append_escaped(GString *out, const char *text, bool in_link) {
    bool escapes_brackets = in_link || strstr(text, "](");
    for (; *text; text++) {
        if (*text == '{' || *text == '}')
            g_string_append_c(out, *text);
        else if (escapes_brackets && strchr("[]\\", *text))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text);
    }
}

static void add_message(cJSON *parent, const char *key, const char *text) {
    g_autoptr(GString) escaped = g_string_new(NULL);
    append_escaped(escaped, text, false);
    json_add_text(cJSON_AddObjectToObject(parent, key), "text", escaped->str);
}

/* ---- Locations ---- */

static void add_artifact(cJSON *parent, const char *path) {
    cJSON *artifact = cJSON_AddObjectToObject(parent, "artifactLocation");
    g_autofree char *escaped = g_uri_escape_string(path, "/", false);
    g_autofree char *uri = g_strconcat(g_path_is_absolute(path) ? "file://" : "", escaped, NULL);
    json_add_text(artifact, "uri", uri);
    if (!g_path_is_absolute(path))
        json_add_text(artifact, "uriBaseId", ROOT_ID);
}

static void add_position(cJSON *region, const char *line_key, const char *column_key, const Source *source,
                         size_t offset) {
    uint32_t line = source_line_at(source, offset);
    json_add_known(region, line_key, line);
    json_add_known(region, column_key, source_utf16_column(source, line, source_column_at(source, offset)));
}

static void add_span(cJSON *region, const Source *source, size_t start, size_t end) {
    add_position(region, "startLine", "startColumn", source, start);
    add_position(region, "endLine", "endColumn", source, end);
}

/* A pull request shows an alert only if all its lines are in the diff, so a region ends with its first line. */
static void add_region(cJSON *physical, const Report *report, const Location *location) {
    cJSON *region = cJSON_AddObjectToObject(physical, "region");
    const Source *source = sources_at(report->sources, location);
    if (!source) {
        json_add_known(region, "startLine", location->line);
        return;
    }
    size_t start = 0;
    size_t end = 0;
    source_span(source, location, &start, &end);
    add_span(region, source, start, MIN(end, source_offset(source, location->line, UINT32_MAX)));
}

static void fill_location(cJSON *object, const Report *report, const Location *location, const char *message) {
    if (location->path) {
        cJSON *physical = cJSON_AddObjectToObject(object, "physicalLocation");
        add_artifact(physical, location->path);
        if (location->line)
            add_region(physical, report, location);
    }
    if (location->function) {
        cJSON *logical = json_append_object(cJSON_AddArrayToObject(object, "logicalLocations"));
        json_add_text(logical, "fullyQualifiedName", location->function);
        json_add_text(logical, "kind", "function");
    }
    if (message)
        add_message(object, "message", message);
}

static void add_primary_location(cJSON *parent, const Report *report, const Location *location) {
    if (location->path || location->function)
        fill_location(json_append_object(cJSON_AddArrayToObject(parent, "locations")), report, location, NULL);
}

/* ---- Results ---- */

/* GitHub shows a related location only if the message links to it. */
static void add_message_and_ends(cJSON *result, const Report *report, const Finding *finding) {
    g_autoptr(GString) paragraph = g_string_new(NULL);
    format_sentence(paragraph, finding->message);
    format_sentence(paragraph, finding->consequence);
    format_sentence(paragraph, finding->remedy);
    g_autoptr(GString) text = g_string_new(NULL);
    append_escaped(text, paragraph->str, false);

    Step others[MAX_OTHER_ENDS];
    unsigned count = finding_other_ends(finding, others);
    cJSON *related = cJSON_AddArrayToObject(result, "relatedLocations");
    for (unsigned i = 0; i < count; i++) {
        cJSON *object = json_append_object(related);
        json_add_known(object, "id", i + 1);
        fill_location(object, report, &others[i].location, others[i].message);
        append_escaped(g_string_append(text, " (["), others[i].message, true);
        g_string_append_printf(text, "](%u))", i + 1);
    }
    json_add_text(cJSON_AddObjectToObject(result, "message"), "text", text->str);
}

static void add_flow(cJSON *result, const Report *report, const Finding *finding) {
    cJSON *flow = json_append_object(cJSON_AddArrayToObject(result, "codeFlows"));
    cJSON *thread = json_append_object(cJSON_AddArrayToObject(flow, "threadFlows"));
    cJSON *locations = cJSON_AddArrayToObject(thread, "locations");
    for (uint32_t i = 0; i < finding->step_count; i++)
        if (i < MOST_STEPS / 2 || finding->step_count - i <= MOST_STEPS / 2)
            fill_location(cJSON_AddObjectToObject(json_append_object(locations), "location"), report,
                          &finding->steps[i].location, finding->steps[i].message);
}

static void add_fix(cJSON *result, const Fix *fix) {
    cJSON *object = json_append_object(cJSON_AddArrayToObject(result, "fixes"));
    add_message(object, "description", fix->title);
    cJSON *change = json_append_object(cJSON_AddArrayToObject(object, "artifactChanges"));
    add_artifact(change, fix->source->path);
    cJSON *replacements = cJSON_AddArrayToObject(change, "replacements");
    for (unsigned i = 0; i < fix->edit_count; i++) {
        const Edit *edit = &fix->edits[i];
        cJSON *replacement = json_append_object(replacements);
        add_span(cJSON_AddObjectToObject(replacement, "deletedRegion"), fix->source, edit->start, edit->end);
        json_add_text(cJSON_AddObjectToObject(replacement, "insertedContent"), "text", edit->text);
    }
}

/* Lists the rule if it is not yet: the runtime has one of its own. */
static unsigned rule_index(GPtrArray *rules, const Rule *rule) {
    unsigned index = 0;
    if (g_ptr_array_find(rules, rule, &index))
        return index;
    g_ptr_array_add(rules, (Rule *)rule);
    return rules->len - 1;
}

static void fill_result(cJSON *result, const Report *report, GPtrArray *rules, const ReportEntry *entry) {
    const Finding *finding = &entry->finding;
    json_add_text(result, "ruleId", finding->rule->id);
    cJSON_AddNumberToObject(result, "ruleIndex", rule_index(rules, finding->rule));
    json_add_text(result, "level", severity_name(finding->severity));
    add_primary_location(result, report, &finding->location);
    add_message_and_ends(result, report, finding);
    /* The upload action computes primaryLocationLineHash itself, and complains of any other value for it. */
    json_add_text(cJSON_AddObjectToObject(result, "partialFingerprints"), "allocmatch/v1", entry->fingerprint);
    if (finding->step_count)
        add_flow(result, report, finding);
    if (entry->fix)
        add_fix(result, entry->fix);
    if (entry->reproduction.status != REPRODUCTION_NOT_TRIED)
        format_json_reproduction(cJSON_AddObjectToObject(result, "properties"), &entry->reproduction);
}

/* ---- The run ---- */

static void add_tags(cJSON *tags, const char *prefix, const char *const *ids) {
    for (; *ids; ids++) {
        g_autofree char *tag = g_strconcat(prefix, *ids, NULL);
        g_autofree char *lower = g_ascii_strdown(tag, -1);
        cJSON_AddItemToArray(tags, cJSON_CreateString(lower));
    }
}

static void fill_rule(cJSON *object, const Rule *rule) {
    json_add_text(object, "id", rule->id);
    add_message(object, "shortDescription", rule->summary);
    add_message(object, "fullDescription", rule->description);
    cJSON *help = cJSON_AddObjectToObject(object, "help");
    g_autofree char *text = rule_page(rule, PAGE_TEXT);
    g_autofree char *markdown = rule_page(rule, PAGE_MARKDOWN);
    json_add_text(help, "text", text);
    json_add_text(help, "markdown", markdown);
    json_add_text(cJSON_AddObjectToObject(object, "defaultConfiguration"), "level",
                  severity_name(rule->usual_severity));

    cJSON *properties = cJSON_AddObjectToObject(object, "properties");
    json_add_text(properties, "precision", "high");
    json_add_text(properties, "problem.severity", severity_name(rule->usual_severity));
    /* GitHub's bands "high" and "medium". */
    json_add_text(properties, "security-severity", rule->usual_severity == SEVERITY_ERROR ? "7.5" : "5.0");
    cJSON *tags = cJSON_AddArrayToObject(properties, "tags");
    add_tags(tags, "", (const char *const[]){"correctness", "security", NULL});
    add_tags(tags, "external/cwe/cwe-", rule->cwe);
    add_tags(tags, "external/cert/id/", rule->cert);
}

static void fill_tool(cJSON *tool, const GPtrArray *rules) {
    cJSON *driver = cJSON_AddObjectToObject(tool, "driver");
    json_add_text(driver, "name", "allocmatch");
    json_add_text(driver, "version", ALLOCMATCH_VERSION);
    json_add_text(driver, "semanticVersion", ALLOCMATCH_VERSION);
    cJSON *descriptors = cJSON_AddArrayToObject(driver, "rules");
    for (unsigned i = 0; i < rules->len; i++)
        fill_rule(json_append_object(descriptors), rules->pdata[i]);
}

static void add_root(cJSON *run, const char *root) {
    g_autofree char *escaped = g_uri_escape_string(root, "/", false);
    g_autofree char *uri = g_strconcat("file://", escaped, g_str_has_suffix(root, "/") ? "" : "/", NULL);
    json_add_text(cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "originalUriBaseIds"), ROOT_ID), "uri", uri);
}

static void add_invocation(cJSON *run, const Report *report) {
    cJSON *invocation = json_append_object(cJSON_AddArrayToObject(run, "invocations"));
    cJSON_AddBoolToObject(invocation, "executionSuccessful", !report_is_incomplete(report));
    cJSON *notifications = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    for (unsigned i = 0; i < report->problems->len; i++) {
        const Problem *problem = report_problem(report, i);
        cJSON *notification = json_append_object(notifications);
        g_autofree char *text = format_problem_paragraph(problem);
        json_add_text(notification, "level", problem->is_fatal ? "error" : "warning");
        add_message(notification, "message", text);
        add_primary_location(notification, report, &problem->location);
    }
}

void format_sarif(GString *out, const Report *report, G_GNUC_UNUSED const Style *style) {
    cJSON *log = cJSON_CreateObject();
    json_add_text(log, "$schema", SCHEMA);
    json_add_text(log, "version", "2.1.0");
    cJSON *run = json_append_object(cJSON_AddArrayToObject(log, "runs"));
    cJSON *tool = cJSON_AddObjectToObject(run, "tool");
    add_root(run, report->root);
    add_invocation(run, report);
    json_add_text(run, "columnKind", "utf16CodeUnits");
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    for (size_t i = 0; i < rule_count; i++)
        g_ptr_array_add(rules, (Rule *)all_rules[i]);
    cJSON *results = cJSON_AddArrayToObject(run, "results");
    for (unsigned i = 0; i < report->entries->len; i++)
        fill_result(json_append_object(results), report, rules, report_entry(report, i));
    fill_tool(tool, rules);
    json_print_and_delete(out, log, true);
}
