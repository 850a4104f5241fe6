/* Shows indexing in the editor, as work-done progress. */
#pragma once

#include "lsp/connection.h"

typedef struct {
    Connection *connection;
    bool is_supported, is_shown;
    int token;
    unsigned percentage;
} Progress;

void progress_begin(Progress *progress);
/* Begins too, if that has not happened. */
void progress_report(Progress *progress, unsigned done, unsigned total);
void progress_end(Progress *progress);
