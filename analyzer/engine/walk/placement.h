/* The effects of placing and destroying an object by hand: whether the storage suits, and what the cells must know. */
#pragma once

#include "engine/walk/walk.h"

/* Gives whether callers may have more to learn from the effect. */
bool placement_happen(Walk *walk, State *state, const Effect *effect);
