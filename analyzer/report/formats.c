/* Wording that several formats share. */
#include "report/formats.h"

#include "support/path.h"

#include <string.h>

char *format_path(const Report *report, const Style *style, const char *path) {
    g_autofree char *absolute = path_absolute(report->root, path);
    return g_strdup(path_from_root(style->directory, absolute));
}

void format_sentence(GString *paragraph, const char *sentence) {
    if (!sentence || !*sentence)
        return;
    if (paragraph->len)
        g_string_append_c(paragraph, ' ');
    g_string_append(paragraph, sentence);
    if (!strchr(".?!", paragraph->str[paragraph->len - 1]))
        g_string_append_c(paragraph, '.');
}

char *format_paragraph(const ReportEntry *entry) {
    GString *paragraph = g_string_new(NULL);
    format_sentence(paragraph, entry->finding.message);
    format_sentence(paragraph, entry->finding.consequence);
    format_sentence(paragraph, entry->finding.remedy);
    Step others[MAX_OTHER_ENDS];
    unsigned count = finding_other_ends(&entry->finding, others);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(paragraph, " (%s:%u: %s)", others[i].location.path, others[i].location.line,
                               others[i].message);
    if (entry->reproduction.status != REPRODUCTION_NOT_TRIED)
        g_string_append_printf(paragraph, " Reproduction: %s.", reproduction_name(entry->reproduction.status));
    return g_string_free(paragraph, false);
}

char *format_problem_paragraph(const Problem *problem) {
    GString *paragraph = g_string_new(NULL);
    format_sentence(paragraph, problem->cause);
    format_sentence(paragraph, problem->advice);
    return g_string_free(paragraph, false);
}
