/* From entries to the engine's findings, which are cached too. */
#pragma once

#include "engine/engine.h"
#include "indexer/indexer.h"

/* The IR of the units, then that of their project layers. The entries must be loaded; the array lives in `arena`. */
const IrUnit *const *link_units(Store *store, const GPtrArray *units, Arena *arena, unsigned *count);

/* Changes whenever link_units' result or the configuration does, and needs no IR to be loaded. */
uint64_t link_key(const Indexer *indexer, const GPtrArray *units);
/* The same, but blind to positions, and the entries must be loaded. */
uint64_t link_shape(const Indexer *indexer, const GPtrArray *units);
bool link_read_result(Cache *cache, uint64_t key, Arena *arena, EngineResult *result);
void link_write_result(Cache *cache, uint64_t key, const EngineResult *result);
