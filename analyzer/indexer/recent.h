/* Spares an editor the engine for the keystrokes that change nothing it reads: comments, spacing, arithmetic that the
 * IR drops, each further letter of a half-typed statement, and undoing. */
#pragma once

#include "engine/engine.h"

typedef struct RecentRuns RecentRuns;

RecentRuns *recent_runs_new(const FamilyTable *families);
void recent_runs_free(RecentRuns *recent);

/* Of all but the positions. */
uint64_t recent_hash_shape(const IrUnit *unit);

/* What engine_run gives; `shape` covers the shapes of all the units. The array of findings lives in `arena`, and all
 * that they point to until the next call. */
EngineResult recent_runs_find_faults(RecentRuns *recent, uint64_t shape, const IrUnit *const *units,
                                     uint32_t unit_count, Arena *arena);
