/* Two releases of one cell are siblings if a flag chooses between them: the code then knows that the cell holds
 * pointers of both kinds, and each release gets only its own. */
#pragma once

#include "engine/cells/origins.h"

/* The siblings of any sink of the cell at the same site, as a new array of Sink. */
GPtrArray *siblings_find(Origins *origins, const Sink *sink);
/* Whether the flag's other choice is a call that cannot be followed. */
bool siblings_include_call(Origins *origins, const Sink *sink);
