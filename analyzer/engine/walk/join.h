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

/* What a doubt leaves alone. */
typedef struct {
    const Term *tested; /* a pointer whose own null test it is */
    uint32_t flags;     /* of a status that came about by free choice */
    uint32_t old_terms; /* from before the loop or call; newer blocks that are lost stay certain */
} Spared;

void join_add(Walk *walk, States *set, State *state, JoinLimits limits);
/* Makes a state that goes round a loop again stand for all later rounds. `before` entered the round just ended. */
void join_widen(Walk *walk, State *state, State *before);

/* Makes doubtful the blocks and objects of `state` whose fate is another in `other`. */

void join_doubt_differences(State *state, const State *other, Spared spared);
bool join_differ_in_pointers(const State *a, const State *b);

/* One whose fate is worth a path of its own. */
bool join_is_known_pointer(Value value);

/* A test of what was once known may have only one answer, so both paths from it are doubtful. */
void join_doubt_if_blurred(State *state, const Term *tested);
