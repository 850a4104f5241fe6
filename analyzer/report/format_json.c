/* The JSON format. Keys may be added within a version, but never removed or given another meaning. */
#include "report/formats.h"
#include "report/json_writer.h"

enum { JSON_FORMAT_VERSION = 1 };

static void add_location(cJSON *parent, const Location *location) {
    if (!location->path && !location->function)
        return;
    cJSON *object = cJSON_AddObjectToObject(parent, "location");
    json_add_text(object, "path", location->path);
    json_add_known(object, "line", location->line);
    json_add_known(object, "column", location->column);
    json_add_known(object, "end_line", location->end_line);
    json_add_known(object, "end_column", location->end_column);
    json_add_text(object, "function", location->function);
}

static void add_end(cJSON *parent, const char *key, const End *end) {
    static const char *const forms[] = {
        [FORM_SCALAR] = "scalar",       [FORM_ARRAY] = "array",           [FORM_FUNCTION] = "function",
        [FORM_PLACEMENT] = "placement", [FORM_DESTRUCTOR] = "destructor", [FORM_STACK] = "stack",
        [FORM_STATIC] = "static",       [FORM_LITERAL] = "literal",
    };
    if (end->form == FORM_NONE && !end->location.path)
        return;
    cJSON *object = cJSON_AddObjectToObject(parent, key);
    json_add_text(object, "form", forms[end->form]);
    json_add_text(object, "name", end->name);
    json_add_text(object, "type", end->type);
    json_add_known(object, "size", end->size);
    json_add_known(object, "alignment", end->alignment);
    add_location(object, &end->location);
}

static void add_steps(cJSON *parent, const char *key, const Step *steps, uint32_t count) {
    cJSON *array = cJSON_AddArrayToObject(parent, key);
    for (uint32_t i = 0; i < count; i++) {
        cJSON *object = json_append_object(array);
        json_add_text(object, "message", steps[i].message);
        add_location(object, &steps[i].location);
    }
}

static void add_fix(cJSON *parent, const Fix *fix) {
    cJSON *object = cJSON_AddObjectToObject(parent, "fix");
    json_add_text(object, "title", fix->title);
    json_add_text(object, "path", fix->source->path);
    cJSON *edits = cJSON_AddArrayToObject(object, "edits");
    for (unsigned i = 0; i < fix->edit_count; i++) {
        cJSON *edit = json_append_object(edits);
        cJSON_AddNumberToObject(edit, "offset", (double)fix->edits[i].start);
        cJSON_AddNumberToObject(edit, "length", (double)(fix->edits[i].end - fix->edits[i].start));
        json_add_text(edit, "text", fix->edits[i].text);
    }
}

void format_json_reproduction(cJSON *parent, const Reproduction *reproduction) {
    if (reproduction->status == REPRODUCTION_NOT_TRIED)
        return;
    json_add_text(parent, "reproduction", reproduction_name(reproduction->status));
    cJSON *object = cJSON_AddObjectToObject(parent, "reproduction_run");
    json_add_text(object, "detail", reproduction->detail);
    add_steps(object, "events", reproduction->events, reproduction->event_count);
    json_add_text(object, "driver", reproduction->driver);
    json_add_text(object, "command", reproduction->command);
    json_add_text(object, "debug_command", reproduction->debug_command);
}

static void add_entry(cJSON *object, const ReportEntry *entry) {
    const Finding *finding = &entry->finding;
    json_add_text(object, "rule", finding->rule->id);
    json_add_text(object, "severity", severity_name(finding->severity));
    json_add_text(object, "message", finding->message);
    json_add_text(object, "consequence", finding->consequence);
    json_add_text(object, "remedy", finding->remedy);
    json_add_text(object, "fingerprint", entry->fingerprint);
    add_location(object, &finding->location);
    add_end(object, "origin", &finding->origin);
    add_end(object, "earlier", &finding->earlier);
    add_end(object, "release", &finding->release);
    add_steps(object, "steps", finding->steps, finding->step_count);
    if (entry->fix)
        add_fix(object, entry->fix);
    format_json_reproduction(object, &entry->reproduction);
}

static void add_problem(cJSON *object, const Problem *problem) {
    json_add_text(object, "cause", problem->cause);
    json_add_text(object, "advice", problem->advice);
    cJSON_AddBoolToObject(object, "fatal", problem->is_fatal);
    add_location(object, &problem->location);
}

void format_json(GString *out, const Report *report, G_GNUC_UNUSED const Style *style) {
    cJSON *document = cJSON_CreateObject();
    json_add_known(document, "version", JSON_FORMAT_VERSION);
    json_add_text(document, "tool", "allocmatch " ALLOCMATCH_VERSION);
    json_add_text(document, "root", report->root);
    cJSON_AddBoolToObject(document, "complete", !report_is_incomplete(report));
    cJSON *findings = cJSON_AddArrayToObject(document, "findings");
    for (unsigned i = 0; i < report->entries->len; i++)
        add_entry(json_append_object(findings), report_entry(report, i));
    cJSON *problems = cJSON_AddArrayToObject(document, "problems");
    for (unsigned i = 0; i < report->problems->len; i++)
        add_problem(json_append_object(problems), report_problem(report, i));
    cJSON_AddNumberToObject(document, "suppressed", report->suppressed_count);
    cJSON_AddNumberToObject(document, "baselined", report->baselined_count);
    json_print_and_delete(out, document, true);
}
