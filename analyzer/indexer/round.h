/* Units with equal flags form a batch, which may get a project layer; batches with equal system flags form a group,
 * which may get a system layer. A unit that a guard objects to is parsed again with fewer layers.
 *
 * Each Mode has its rounds, for the units that the earlier ones could not serve. The units that reject a project layer
 * tend to be alike, such as those that start with a config.h, so in the next round they may get one of their own. */
#pragma once

#include "indexer/indexer.h"
#include "indexer/plan.h"

typedef enum { TASK_GROUP, TASK_BATCH, TASK_UNIT } TaskKind;

/* What a group and a batch have in common: the layer that they find or build. */
typedef struct {
    TaskKind kind;
    const ParseFlags *flags;
    uint64_t slot;
    GPtrArray *requested, *headers; /* the second loses those that do not compile */
    unsigned attempts;
    const Layer *layer;
} Build;

typedef struct {
    Build build;
    unsigned unit_count;
    bool has_large_header, has_edits, is_started, is_ready;
    GPtrArray *waiting; /* batches */
} Group;

typedef struct {
    Build build;
    Group *group;
    const Layer *system_layer; /* the group's, if it fits these flags */
    GPtrArray *units;
    unsigned unfinished;
    unsigned deferred[MODE_COUNT]; /* how many units have left for each later mode */
    bool has_edits;
} Batch;

typedef struct {
    TaskKind kind;
    Unit *unit;
    Batch *batch;
} UnitTask;

typedef struct {
    Indexer *indexer;
    Planner *planner;
    Mode mode;
    unsigned rejections; /* of this round's units */
    bool is_verbose;
    GPtrArray *arrays; /* all those of groups and batches */
    GQueue batches;    /* not yet started */
    GQueue tasks;      /* ready to run */
    unsigned running_batches, done, total;
} Round;

/* Queues and plans the batches of the units that this round is for. */
void round_form_batches(Round *round, const GPtrArray *units);
