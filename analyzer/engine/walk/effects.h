/* Where an effect goes. One on a known pointer is judged at once; one on a pointer read from memory becomes a fact for
 * the cells; and one on an input also joins the summary, to happen again in each caller. */
#pragma once

#include "engine/walk/walk.h"

void effect_happen(Walk *walk, State *state, Effect *effect);

/* Stores a scalar, and tells its cell. */
void effect_store(Walk *walk, State *state, Value address, Value value, int64_t size);
/* A value goes on through a cell alone. */
void effect_pass(Walk *walk, State *state, Value value, CellId cell);
/* The same, on one of several paths that are being joined. */
void effect_merge(Walk *walk, State *state, Value value, CellId cell);

/* What a value with a concrete root points to. `object` overrides what the state has at that address. */
const Pointee *pointee_of(Walk *walk, const State *state, Value value, const Object *object);
