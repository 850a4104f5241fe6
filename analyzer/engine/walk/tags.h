/* Pairs a stored pointer with the fields beside it: an ownership flag, a kind, or the callback that disposes of it. */
#pragma once

#include "engine/walk/walk.h"

/* Gives the walk's seeds the constants that stand beside their pointers in this state. */
void tags_observe(Walk *walk, const State *state, bool is_returning);
/* At a return: a field that changes with no pointer beside it is no tag. */
void tags_find_unsteady(Walk *walk, const State *state);
/* What an effect's conditions demand of the fields beside the one that its value was read from. */
const Tags *tags_required(Walk *walk, const Effect *effect);

const Tags *tags_of_guards(Walk *walk, const Effect *effect);
