/* The lives of blocks and objects along a path, and the faults that are one step of such a life too many. */
#pragma once

#include "engine/walk/walk.h"

/* `size` may be the constant 0, for unknown. */
Term *life_name_block(Walk *walk, TermKey key);
Value life_allocate(Walk *walk, State *state, Storage storage, Value size);
/* Records a release that has been judged. `status` holds the release, its calls, any heir and STATUS_PROMISED. */
void life_release(Walk *walk, State *state, Value value, Status status);
/* Judges a release and records it. `size` is what a sized form was told, else 0. */
void life_judge_and_release(Walk *walk, State *state, Value value, Status status, Value size);
/* After a finding, nothing more is said of a block or of what it owns. */
void life_spoil(Walk *walk, State *state, Term *root);

void life_construct(Walk *walk, State *state, Value address, const Object *object, const Trail *calls);

typedef enum { DESTROY_EXPLICIT, DESTROY_BY_DELETE, DESTROY_BY_SCOPE } DestroyKind;
/* Gives false, with a finding, if the object or a part of it is destroyed already. */
bool life_destroy(Walk *walk, State *state, Value address, Life destruction, DestroyKind kind);
/* Objects in the root, or in any if it is NULL, may have been destroyed or moved away. */
void life_doubt_objects(Walk *walk, State *state, Term *root);
/* Bytes at an address are copied somewhere that the walk cannot name, with any pointers and objects in them. */
void life_copy_bytes(Walk *walk, State *state, Value from);

/* The object that a new expression made at or around an address, or NULL. */
const Object *life_object_at(const State *state, Value address);
/* The class of the object whose `static_type` part is at the address, and where that object starts; NULL if unknown. */
Type *life_dynamic_type(const State *state, Value address, const Type *static_type, Value *start);
