/* Keeps the number of paths small. Paths that differ only in one test's outcome merge with no loss. Past a limit the
 * closest two are joined: what differs between them becomes unknown, and its pointers go on through the cells. */
#pragma once

#include "engine/walk/walk.h"

typedef struct {
    uint32_t most_paths;
    uint32_t most_alike; /* that differ in no pointer */
} JoinLimits;

/* A model has a path for each of a range's first few lengths. */
static const JoinLimits join_model_limits = {.most_paths = 6, .most_alike = 6};

void join_add(Walk *walk, States *set, State *state, JoinLimits limits);
