/* What comes of known pointers meeting releases in one walk. */
#pragma once

#include "engine/walk/walk.h"

void verdicts_judge(Walk *walk, State *state, const Effect *effect);
/* `fault` has no rule if the pointer fares well. */
void verdicts_add(Walk *walk, const Effect *effect, Fault fault);
/* Hands on the walk's misfits, but for those that an undecided guard may be there to prevent. */
void verdicts_finish(Walk *walk);
