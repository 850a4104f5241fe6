/* Lays out a rule's texts. */
#include "report/rule_page.h"

#include <glib.h>
#include <stdbool.h>

#include <string.h>

static void append_paragraph(GString *page, PageKind kind, const char *label, const char *text) {
    const char *emphasis = kind == PAGE_MARKDOWN ? "**" : "";
    g_autofree char *whole = label ? g_strconcat(emphasis, label, ":", emphasis, " ", text, NULL) : g_strdup(text);
    g_auto(GStrv) words = g_strsplit(whole, " ", -1);
    size_t width = kind == PAGE_MARKDOWN ? 120 : 80;
    size_t column = 0;
    for (char **word = words; *word; word++) {
        size_t length = strlen(*word);
        bool breaks = column == 0 || column + length > width;
        g_string_append(g_string_append_c(page, breaks ? '\n' : ' '), *word);
        column = (breaks ? 0 : column) + length + 1;
    }
    g_string_append_c(page, '\n');
}

static void append_example(GString *page, PageKind kind, const char *label, const char *program) {
    if (kind == PAGE_MARKDOWN) {
        g_string_append_printf(page, "\n**%s:**\n\n```cpp\n%s```\n", label, program);
        return;
    }
    g_string_append_printf(page, "\n%s:\n\n", label);
    g_auto(GStrv) lines = g_strsplit(program, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++)
        g_string_append_printf(page, "%s%s\n", **line ? "    " : "", *line);
}

static void append_standards(GString *page, PageKind kind, const Rule *rule) {
    g_autoptr(GString) ids = g_string_new(NULL);
    for (const char *const *id = rule->cwe; *id; id++)
        g_string_append_printf(ids, "%sCWE-%s", ids->len ? ", " : "", *id);
    for (const char *const *id = rule->cert; *id; id++)
        g_string_append_printf(ids, "%sCERT %s", ids->len ? ", " : "", *id);
    append_paragraph(page, kind, "Standards", ids->str);
}

char *rule_page(const Rule *rule, PageKind kind) {
    GString *page = g_string_new(kind == PAGE_MARKDOWN ? "## " : "");
    g_string_append_printf(page, "%s\n", rule->id);
    append_paragraph(page, kind, NULL, rule->summary);
    append_paragraph(page, kind, NULL, rule->description);
    append_paragraph(page, kind, "At run time", rule->at_run_time);
    append_example(page, kind, "Wrong", rule->wrong_example);
    append_example(page, kind, "Right", rule->right_example);
    append_paragraph(page, kind, "Limits", rule->limits);
    append_standards(page, kind, rule);
    return g_string_free(page, false);
}
