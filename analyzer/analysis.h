/* The one entry point behind `check`, `lsp` and `reproduce`: from a project to its findings. */
#pragma once

#include "engine/finding.h"
#include "ir/ir.h"

#include <glib.h>

typedef struct Config Config; /* project/config.h */

/* An editor's unsaved text. */
typedef struct {
    const char *path; /* absolute */
    const char *text;
    size_t length;
} Overlay;

typedef struct {
    const char *directory;          /* what relative paths resolve against; NULL for the working directory */
    const char *const *paths;       /* the PATH arguments; NULL-terminated, or NULL */
    const char *database;           /* -p, or NULL */
    const char *const *flags;       /* what follows `--`; NULL if there is no `--` */
    const char *const *extra_flags; /* --extra-arg: appended to every unit's flags; NULL-terminated, or NULL */
    const char *cache_directory;    /* NULL for the default */
    bool no_cache;
    bool plain_parse; /* no shared precompiled headers: the reference that the fast path must equal */
    unsigned jobs;    /* 0 for one per processor */
    unsigned timeout; /* CPU seconds that one unit may take; 0 for ALLOCMATCH_TIMEOUT, else the default */
    /* The project may be empty, an overlay of a file that is no part of it becomes one for as long as it is passed, and
     * workers stay alive between runs. */
    bool for_editor;
    /* Called on the caller's thread; `total` counts the units that this run must parse. */
    void (*progress)(unsigned done, unsigned total, const char *path, void *data);
    void *progress_data;
} AnalysisOptions;

/* How a unit is really compiled, with response files expanded and launchers dropped. */
typedef struct {
    const char *path, *directory; /* absolute */
    const char *compiler;         /* as the database names it, or NULL */
    const char *const *flags;     /* NULL-terminated; without the source, -c, and output or dependency options */
    bool is_cxx;
} CompileCommand;

/* A unit that could not be fully analysed. */
typedef struct {
    Location location;
    const char *cause, *advice;
    bool is_fatal;  /* false for a context file that was merely skipped */
    bool is_remark; /* the unit was analysed in full, but not quite as its command says */
} Problem;

typedef struct {
    unsigned units, parsed_units, cached_units, skipped_units, functions, over_budget_functions;
    double parse_seconds, engine_seconds; /* CPU, workers included */
    const char *cache_failure;            /* why the cache could not be written, or NULL */
} AnalysisStats;

typedef struct {
    Arena *arena;     /* owns the result; callers may add to it */
    const char *root; /* absolute: the git work tree, else the folder that holds the sources */
    const Config *config;
    /* Those that the PATHs select and the configuration keeps, with its severities; sorted. Suppression comments and
     * baselines are not yet applied. */
    Finding *findings;
    unsigned finding_count;
    Problem *problems;
    unsigned problem_count;
    CompileCommand *commands;
    unsigned command_count;
    const char *const *files; /* every non-system file that was read, as in Location.path; NULL-terminated */
    AnalysisStats stats;
} AnalysisResult;

/* An opened project. It keeps units and workers between runs, so an editor's next run is quick. */
typedef struct Analysis Analysis;

/* Reads the database and the configuration. NULL, with the cause and what to do, if there is nothing to run. */
Analysis *analysis_open(const AnalysisOptions *options, GError **error);
void analysis_close(Analysis *analysis);

/* The result's `config` lives as long as the analysis; an editor's findings, until the next run. */
AnalysisResult *analysis_run(Analysis *analysis, const Overlay *overlays, unsigned overlay_count, GError **error);
void analysis_result_free(AnalysisResult *result);

/* Parses part `shard` (from 0) of `shard_count` into the cache and links nothing, so the result has no findings. */
AnalysisResult *analysis_index(Analysis *analysis, unsigned shard, unsigned shard_count);

/* The absolute paths, present or not, whose change calls for opening the project again. NULL-terminated. */
const char *const *analysis_settings_files(const Analysis *analysis);
/* Equal for two folders that belong to one project: its database, else its git work tree, else the folder. */
char *analysis_project_key(const char *directory);

/* The units of the latest run, for dumps and generated drivers; valid until the next run. */
const IrUnit *const *analysis_units(Analysis *analysis, unsigned *count);
/* Whether the unit holds code from one of the PATHs. */
bool analysis_selects_unit(const Analysis *analysis, const IrUnit *unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AnalysisResult, analysis_result_free)
