/* The conditions under which an effect happens. */
#pragma once

#include "engine/walk/walk.h"

/* Adds what the path has assumed on its way here. */
void guards_add_path(const Walk *walk, const State *state, Effect *effect);
/* Whether one of an effect's conditions, or something hidden, guards it. */
bool effect_is_guarded(const Effect *effect);
bool guards_read_memory(const Effect *effect);
/* Whether a global's value chose this, which the callers may have set. */
bool guards_read_global(const Walk *walk, const Effect *effect);
