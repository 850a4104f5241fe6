/* A project that open documents belong to: its analysis, kept warm, and the latest report. */
#pragma once

#include "lsp/document.h"
#include "lsp/watch.h"
#include "report/report.h"

typedef struct {
    AnalysisOptions analysis;  /* without a directory or paths */
    const char *baseline_path; /* NULL for the project's own */
    bool no_baseline;
} LiveOptions;

typedef struct {
    const LiveOptions *options;
    char *directory;    /* of the first document */
    Analysis *analysis; /* NULL if the project could not be opened */
    Watch *settings;    /* files whose change means opening the project again */
    Watch *inputs;      /* files whose change means another run */
    bool is_stale;

    /* From the latest run. The report is NULL after a failure that stopped it. */
    GArray *overlays; /* of Overlay */
    AnalysisResult *result;
    Report *report;
    GError *failure;

    /* What tells half-typed code from code with lasting errors; see live_project.c. */
    GHashTable *lasting_problems, *settled_findings;
} LiveProject;

LiveProject *live_project_open(const LiveOptions *options, const char *directory);
/* Reads the database and the configuration again. */
void live_project_reopen(LiveProject *project);
void live_project_close(LiveProject *project);

/* Analyses the project with these Documents in place of their files. */
void live_project_run(LiveProject *project, const GPtrArray *documents);

/* Whether a problem of the report is in saved code too, and so not just the passing state of an edit. */
bool live_project_problem_is_lasting(const LiveProject *project, const Problem *problem);
