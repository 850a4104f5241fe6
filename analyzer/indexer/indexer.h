/* Keeps the IR of a project's sources up to date, parsing only what the store lacks. */
#pragma once

#include "indexer/layers.h"
#include "project/project.h"

/* Ways to share parsing, quickest first. A unit moves on when a guard objects. */
typedef enum {
    MODE_SKIPPED_BODIES, /* the system layer has no function bodies */
    MODE_LIBRARY_BODIES,
    MODE_ONE_LAYER, /* the project layer has the standard headers too, so they can follow a project's macros */
    MODE_PLAIN,
    MODE_COUNT,
} Mode;

typedef struct {
    const SourceFile *source;
    unsigned chunk;  /* the units with equal flags and chunk share a project layer */
    Entry *entry;    /* after indexer_check: current, or NULL */
    Trouble failure; /* why there is no entry after indexer_parse; lives until the next run */
    bool is_fresh;   /* this run parsed it */
    /* What has worked for it, so that an editor's next parse starts there. */
    Mode mode;
    unsigned rejections; /* of project layers, in this mode */
    unsigned batch_size; /* at the latest rejection */
    bool has_parsed;
} Unit;

typedef struct {
    const AnalysisOptions *options;
    const Project *project;
    Store *store;
    Layers *layers;
    Pool *pool;
    unsigned jobs;
    Arena *arena; /* of the run */
} Indexer;

/* `options` must outlive it. */
Indexer *indexer_new(const AnalysisOptions *options, const Project *project, GError **error);
void indexer_free(Indexer *indexer);
void indexer_start_run(Indexer *indexer, const Overlay *overlays, unsigned overlay_count);
void indexer_end_run(Indexer *indexer);

/* One for each of the project's sources; the array frees them. */
GPtrArray *indexer_make_units(const Project *project);
Unit *indexer_new_unit(const SourceFile *source);
void indexer_free_unit(Unit *unit);
/* NULL if it was analysed in full. */
const Trouble *unit_trouble(const Unit *unit);

/* Gives each unit its entry if a current one exists, reading no IR. */
void indexer_check(Indexer *indexer, const GPtrArray *units);
/* Reads the entries' IR, and drops each entry whose IR is lost. */
void indexer_load(Indexer *indexer, const GPtrArray *units);
/* Gives each unit that has no entry one, or else a failure. */
void indexer_parse(Indexer *indexer, const GPtrArray *units);

/* For the scheduler. */
uint64_t indexer_unit_key(const Indexer *indexer, const Unit *unit);
