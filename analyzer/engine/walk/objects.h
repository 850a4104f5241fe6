/* The instructions that begin, copy and end objects: new, delete, destructor calls and implicit copies. */
#pragma once

#include "engine/walk/calls.h"

void objects_new(Walk *walk, State *state, Paths *paths);
void objects_delete(Walk *walk, State *state, Paths *paths);
void objects_destroy(Walk *walk, State *state, Paths *paths);
void objects_copy(Walk *walk, State *state, Paths *paths);
/* Gives the containers in a zeroed object their storage. */
void objects_make_empty(Walk *walk, State *state, Value address, Type *type);
/* An exception leaves the current instruction: the new expressions around it give their storage back. */
void objects_abandon_unfinished(Walk *walk, State *state);
