/* Keeps the number of paths small. Paths that differ only in one test's outcome merge with no loss. Past a limit the
 * closest two are joined: what differs between them becomes unknown, and its pointers go on through the cells. */
#pragma once

#include "engine/walk/walk.h"

typedef struct {
    uint32_t most_paths;
    uint32_t most_alike; /* that differ in no pointer */
} JoinLimits;

void join_add(Walk *walk, States *set, State *state, JoinLimits limits);
/* Makes a state that goes round a loop again stand for all later rounds. `before` entered the round just ended. */
void join_widen(Walk *walk, State *state, State *before);

/* Makes doubtful the blocks and objects of `state` whose fate is another in `other`. */
/* Blocks that are lost already are spared too, but for those whose terms are no newer than `old_terms`. */
void join_doubt_differences(State *state, const State *other, const Term *spared, uint32_t old_terms);
bool join_differ_in_pointers(const State *a, const State *b);
