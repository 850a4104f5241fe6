/* Reads and writes a path's memory. Distinct roots are taken not to alias. Whenever a write makes the walk lose track
 * of a pointer, that pointer escapes, so that losing track never looks like a leak. */
#pragma once

#include "engine/walk/walk.h"

Value memory_load(Walk *walk, State *state, Value address, unsigned hints);
/* A value that memory at the address holds after the unknown write `epoch`. */
Value memory_unknown(Walk *walk, Value address, uint64_t epoch, unsigned hints);
/* Changes the state only; telling the cells is up to the caller. */
void memory_store(Walk *walk, State *state, Value address, Value value);
/* `fill.size` may be FILL_ALL_SIZE, for the whole root. */
void memory_fill(Walk *walk, State *state, Value address, Fill fill);
/* What no entry holds in the address's place becomes unknown; with memory_smudge, what entries hold too. */
void memory_blur_place(Walk *walk, State *state, Value address);
void memory_smudge(Walk *walk, State *state, Value address);
/* The root's bytes are gone, with no pointer in them escaping. */
void memory_drop(State *state, const Term *root);

/* The value, and all that it points to, may be kept elsewhere. */
void memory_escape(Walk *walk, State *state, Value value);
void memory_escape_contents(Walk *walk, State *state, const Term *root);
/* Unknown code may read, keep and write what the value points to. */
void memory_clobber(Walk *walk, State *state, Value value, int64_t size);
/* Unknown code of the project runs, and may change whatever it can reach. */
void memory_run_unknown_code(Walk *walk, State *state);
/* Forgets memory, where there is most of it, until about `most` entries are left. */
void memory_shrink(Walk *walk, State *state, uint32_t most);

/* What a root points to, going by its allocation or declaration; NULL if unknown. */
Type *memory_pointee_type(const Walk *walk, const Term *root);
