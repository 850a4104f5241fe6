/* Runs the flagged code and records, for each finding of a report, whether the runtime saw it happen. */
#pragma once

#include "report/report.h"

typedef struct {
    const char *command;           /* a shell command to run instead of the project's `main`s, or NULL */
    const char *const *link_flags; /* NULL-terminated */
    const char *scratch_parent;    /* NULL for the temporary directory */
    unsigned seconds;              /* for each run; 0 for the defaults */
    unsigned jobs;                 /* 0 for one per processor */
    void (*progress)(unsigned done, unsigned total, const char *path, void *data);
    void *progress_data;
} ReproduceOptions;

/* Sets every entry's `reproduction`. Programs and drivers that those name are left in the scratch folder. */
bool reproduce(Report *report, Analysis *analysis, const AnalysisResult *result, const ReproduceOptions *options,
               GError **error);
