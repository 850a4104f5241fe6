/* The effects of placing and destroying an object by hand: whether the storage suits, and what the cells must know. */
#pragma once

#include "engine/walk/walk.h"

/* What an address points to if it is in a buffer that is a member of a parameter's object; else NULL. */
const Pointee *placement_member_buffer(Walk *walk, const State *state, Value address);
/* Gives whether callers may have more to learn from the effect. */
bool placement_happen(Walk *walk, State *state, const Effect *effect);
