/* The output formats, one file each (docs/reports.md). */
#pragma once

#include "report/report.h"

#include <cJSON.h>

typedef struct {
    const char *directory; /* absolute: text shows the paths below it as relative ones */
    bool has_color;
} Style;

void format_text(GString *out, const Report *report, const Style *style);
void format_json(GString *out, const Report *report, const Style *style);
void format_sarif(GString *out, const Report *report, const Style *style);
void format_github(GString *out, const Report *report, const Style *style);
void format_gitlab(GString *out, const Report *report, const Style *style);

typedef enum { LABEL_ERROR, LABEL_WARNING, LABEL_NOTE } Label;

/* Pieces of the text format, for what is shown beside a report. */
void format_text_line(GString *out, const Report *report, const Style *style, const Location *location, Label label,
                      const char *message);
void format_text_problem(GString *out, const Report *report, const Style *style, const Problem *problem);

/* The keys that JSON gives a reproduction, which SARIF carries as properties. */
void format_json_reproduction(cJSON *parent, const Reproduction *reproduction);

/* A path as in Location.path, as the reader of a text would open it. */
char *format_path(const Report *report, const Style *style, const char *path);
/* Appends a sentence to a paragraph; nothing for NULL. */
void format_sentence(GString *paragraph, const char *sentence);
/* A whole finding as one paragraph, for formats that have a single location and message. */
char *format_paragraph(const ReportEntry *entry);
char *format_problem_paragraph(const Problem *problem);
