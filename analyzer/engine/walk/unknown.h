/* A call that nothing describes. It may keep and change whatever it is given, and no more. */
#pragma once

#include "engine/walk/calls.h"

/* `callee` may be NULL. `result` is the cell that the result comes from, or 0. */
void unknown_call(Walk *walk, State *state, Function *callee, const Call *call, CellId result, Paths *paths);
/* What a function that keeps nothing does to its arguments: it may still write through them. */
void unknown_write_arguments(Walk *walk, State *state, const Function *callee, const Call *call);
