/* Two releases of one cell are siblings if a flag chooses between them: the code then knows that the cell holds
 * pointers of both kinds, and each release gets only its own. */
#pragma once

#include "engine/cells/origins.h"

/* The siblings of any sink at the same site, as a new array of Sink. `by_function` is siblings_index's. */
GPtrArray *siblings_find(Origins *origins, GHashTable *by_function, const Sink *sink);
GHashTable *siblings_index(const Cells *cells);
/* Whether the flag's other choice is a call that cannot be followed. */
bool siblings_include_call(Origins *origins, const Sink *sink);
