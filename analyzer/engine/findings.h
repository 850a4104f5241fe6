/* Turns suspects into findings: one per fault, worded by its rule, with the steps between its ends. */
#pragma once

#include "engine/faults.h"
#include "engine/finding.h"

/* Sorted by primary location. They live in `arena` and point into nothing else. */
Finding *findings_make(const Faults *faults, Arena *arena, uint32_t *count);
