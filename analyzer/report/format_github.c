/* GitHub workflow commands, which become annotations. A step keeps only its first ten of each level, so what is
 * worst comes first and a total comes last. */
#include "report/formats.h"
#include "support/text.h"

#include <string.h>

static void append_escaped(GString *out, const char *text, const char *reserved) {
    while (*text) {
        size_t length = strcspn(text, reserved);
        text_append_visible(out, text, (gssize)length);
        text += length;
        if (*text)
            g_string_append_printf(out, "%%%02X", (unsigned)*text++);
    }
}

static void append_place(GString *out, const Report *report, const Location *location) {
    append_escaped(g_string_append(out, "file="), location->path, "%\r\n:,");
    if (location->line)
        g_string_append_printf(out, ",line=%u", location->line);
    const Source *source = sources_at(report->sources, location);
    if (location->end_line > location->line)
        g_string_append_printf(out, ",endLine=%u", location->end_line);
    else if (source && location->column && location->end_column)
        g_string_append_printf(out, ",endLine=%u,col=%u,endColumn=%u", location->line,
                               source_utf16_column(source, location->line, location->column),
                               source_utf16_column(source, location->line, location->end_column));
    g_string_append_c(out, ',');
}

static void append_command(GString *out, const Report *report, const char *level, const Location *location,
                           const char *title, const char *message) {
    g_string_append_printf(out, "::%s ", level);
    if (location->path)
        append_place(out, report, location);
    g_string_append_printf(out, "title=allocmatch%%3A %s::", title);
    append_escaped(out, message, "%\r\n");
    g_string_append_c(out, '\n');
}

static void append_findings(GString *out, const Report *report, Severity severity) {
    for (unsigned i = 0; i < report->entries->len; i++) {
        const ReportEntry *entry = report_entry(report, i);
        if (entry->finding.severity != severity)
            continue;
        g_autofree char *message = format_paragraph(entry);
        append_command(out, report, severity_name(severity), &entry->finding.location, entry->finding.rule->id,
                       message);
    }
}

void format_github(GString *out, const Report *report, G_GNUC_UNUSED const Style *style) {
    for (unsigned i = 0; i < report->problems->len; i++) {
        const Problem *problem = report_problem(report, i);
        g_autofree char *message = format_problem_paragraph(problem);
        if (problem->is_fatal)
            append_command(out, report, "error", &problem->location, "not analysed", message);
    }
    append_findings(out, report, SEVERITY_ERROR);
    append_findings(out, report, SEVERITY_WARNING);
    enum { KEPT_PER_LEVEL = 10 };
    if (report->entries->len > KEPT_PER_LEVEL)
        g_string_append_printf(out, "::notice title=allocmatch::%u findings in all; the step's log lists each\n",
                               report->entries->len);
}
