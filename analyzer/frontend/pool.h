/* The worker processes. They start when there is work for them, and one that crashes or hangs costs only its job. */
#pragma once

#include "frontend/protocol.h"

/* A layer as a worker needs it. */
typedef struct {
    uint64_t id;
    int descriptor;
    Blob summary, ir;
} LayerData;

typedef struct {
    void *task;    /* as given to pool_start */
    char *failure; /* why there is no reply, or NULL */
    bool ran_out_of_time;
    Message message;
    Reply *reply;
    int layer_descriptor; /* of the layer that was built, or -1 */
} Outcome;

typedef struct Pool Pool;

/* The worker's executable, which lies beside the program's or in its lib or libexec folder. */
char *pool_find_program(GError **error);

/* A job may take `timeout` seconds of CPU time. */
Pool *pool_new(const char *program, unsigned size, unsigned timeout);
void pool_free(Pool *pool);

bool pool_has_room(const Pool *pool);
/* Sets job.layers from `layers`, each of which may be NULL. */
void pool_start(Pool *pool, Job job, const LayerData *const layers[LAYER_COUNT], void *task);
/* Waits for a job to end. False if none is running. */
bool pool_finish(Pool *pool, Outcome *outcome);
void outcome_clear(Outcome *outcome);

/* Ends all but `count` workers. */
void pool_shrink(Pool *pool, unsigned count);
/* Of every worker so far. */
double pool_cpu_seconds(const Pool *pool);
