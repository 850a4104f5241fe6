/* Links units into one program and finds its faults. The result depends only on the units and their order. */
#pragma once

#include "engine/finding.h"
#include "ir/ir.h"
#include "project/families.h"

typedef struct {
    Finding *findings; /* each fault once, sorted by primary location */
    uint32_t finding_count;
    uint32_t function_count;
    uint32_t over_budget_count; /* functions followed through cells alone */
} EngineResult;

/* The result lives in `arena` and points into neither the units nor the table. */
EngineResult engine_run(const IrUnit *const *units, uint32_t unit_count, const FamilyTable *families, Arena *arena);
