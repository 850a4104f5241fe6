/* The precompiled headers at hand. Each has a slot, which names its flags and purpose and holds the latest one built.
 */
#pragma once

#include "frontend/pool.h"
#include "indexer/store.h"

typedef struct {
    uint64_t id, checksum;
    Words requested; /* with any that proved not to compile */
} LayerRecord;

typedef struct {
    LayerData data;
    const LayerRecord *record;
    uint64_t slot;
} Layer;

typedef struct Layers Layers;

Layers *layers_new(Store *store);
void layers_free(Layers *layers);

/* The slot's layer if it is current, else NULL. `flags` is NULL for a system layer, and `base` then 0. */
const Layer *layers_find(Layers *layers, uint64_t slot, const ParseFlags *flags, uint64_t base);
/* Fills the slot from a job that is done. */
const Layer *layers_add(Layers *layers, uint64_t slot, const ParseFlags *flags, Words requested, Outcome *outcome);
/* Frees the memory; the cache keeps it. */
void layers_release(Layers *layers, const Layer *layer);
/* Releases them all, or all but a few for an editor's next run. */
void layers_end_run(Layers *layers, bool keeps_some);

/* How many of `headers` the layer was not built for. */
unsigned layer_count_missing(const Layer *layer, const GPtrArray *headers);
