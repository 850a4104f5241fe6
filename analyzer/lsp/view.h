/* A report in the protocol's terms: diagnostics and code actions, with the editor's URIs and columns. */
#pragma once

#include "lsp/document.h"
#include "report/report.h"

typedef struct {
    Report *report;
    const GPtrArray *documents; /* every open Document */
    Encoding encoding;
} View;

/* `path` is as in Location.path. NULL if that file is not open. */
const Document *view_document(const View *view, const char *path);
char *view_uri(const View *view, const char *path);

cJSON *view_finding(const View *view, const ReportEntry *entry);
cJSON *view_problem(const View *view, const Problem *problem);
/* For the top of a file whose project could not be analysed. */
cJSON *view_failure(const char *cause);

/* Appends the fixes and suppressions for the findings on these lines of a document, counted from 0. */
void view_actions(const View *view, const Document *document, int first_line, int last_line, cJSON *actions);
