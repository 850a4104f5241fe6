/* Calls to the global operators, and to the functions that the family table or an attribute describes. */
#pragma once

#include "engine/walk/calls.h"

/* Gives false, having done nothing, if the call does not have the shape that the table describes. */
bool known_call(Walk *walk, State *state, const Function *callee, const Call *call, Paths *paths);

/* What a call to such a function allocates or releases, for the cells' calls through pointers. The index is that of the
 * argument, or -1 if the function releases nothing; the storage is unset if it does not return a block. */
Storage known_storage(const Program *program, const Function *callee, const Site *site);
int known_release(const Program *program, const Function *callee, const Site *site, Release *release);
