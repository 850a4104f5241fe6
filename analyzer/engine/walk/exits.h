/* A path leaves the function, and becomes one of its outcomes. */
#pragma once

#include "engine/walk/walk.h"

void exit_by_return(Walk *walk, State *state, Value result);
void exit_by_exception(Walk *walk, State *state);
/* Trims what joins have added to the outcomes, and makes the checks that need no path. */
void exits_finish(Walk *walk);
