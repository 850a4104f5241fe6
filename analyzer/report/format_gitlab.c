/* GitLab's Code Quality report. */
#include "report/formats.h"
#include "report/json_writer.h"

static void add_issue(cJSON *issues, const char *check, const char *severity, const Location *location,
                      const char *description, const char *fingerprint) {
    cJSON *issue = json_append_object(issues);
    json_add_text(issue, "description", description);
    json_add_text(issue, "check_name", check);
    json_add_text(issue, "fingerprint", fingerprint);
    json_add_text(issue, "severity", severity);
    cJSON *place = cJSON_AddObjectToObject(issue, "location");
    json_add_text(place, "path", location->path ? location->path : ".");
    json_add_known(cJSON_AddObjectToObject(place, "lines"), "begin", MAX(location->line, 1));
}

/* The format has no other place to say that a report is incomplete. */
static void add_problem(cJSON *issues, const Problem *problem) {
    g_autofree char *description = format_problem_paragraph(problem);
    g_autofree char *key = g_strconcat(problem->cause, problem->location.path, NULL);
    g_autofree char *fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    add_issue(issues, "not-analysed", "major", &problem->location, description, fingerprint);
}

void format_gitlab(GString *out, const Report *report, G_GNUC_UNUSED const Style *style) {
    cJSON *issues = cJSON_CreateArray();
    for (unsigned i = 0; i < report->entries->len; i++) {
        const ReportEntry *entry = report_entry(report, i);
        const Finding *finding = &entry->finding;
        g_autofree char *description = format_paragraph(entry);
        add_issue(issues, finding->rule->id, finding->severity == SEVERITY_ERROR ? "critical" : "major",
                  &finding->location, description, entry->fingerprint);
    }
    for (unsigned i = 0; i < report->problems->len; i++)
        if (report_problem(report, i)->is_fatal)
            add_problem(issues, report_problem(report, i));
    json_print_and_delete(out, issues, true);
}
