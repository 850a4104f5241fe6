/* A path that the walk follows may be one that cannot happen. Where there is a reason to think so, the fates that set
 * it apart become doubtful, and give a finding only if no path does better. */
#pragma once

#include "engine/walk/walk.h"

/* What a doubt leaves alone. */
typedef struct {
    const Term *tested; /* a pointer whose own null test it is */
    uint32_t flags;     /* of a status that came about by free choice */
    uint32_t old_terms; /* from before the loop or call; newer blocks that are lost stay certain */
} Spared;

/* Makes doubtful the blocks and objects of `state` whose fate is another in `other`. */
void doubt_differences(State *state, const State *other, Spared spared);
/* A test of what was once known may have only one answer, so both paths from it are doubtful. */
void doubt_if_blurred(State *state, const Term *tested);
/* A test that cannot be decided may be the one that tells this path from the others here. Gives whether there are any
 * that differ in their pointers. */
bool doubt_at_fork(const States *states, State *state, const Term *test);
/* How many rounds a loop ran is seldom a free choice. `old_terms` existed before it. */
void doubt_rounds(const Walk *walk, const States *states, uint32_t old_terms);
