/* What the rounds of a loop do to a path. */
#pragma once

#include "engine/walk/walk.h"

/* For a path that comes back to the loop's start. `entered` began the round. */
void loop_end_round(State *state, const State *entered, uint32_t loop_end);
/* Whether another exact round can matter. `is_decided`: concrete values have decided the loop's test. */
bool loop_wants_exact_round(const State *state, uint32_t rounds, bool is_decided, uint32_t old_terms);
/* Makes a state that goes round again stand for all later rounds. `before` entered the round just ended. */
void loop_widen(Walk *walk, State *state, State *before);
