/* Makes each function's summary once, callees first, and sharper ones for callers that know its callbacks or the
 * dynamic types of its arguments. */
#pragma once

#include "engine/walk/walk.h"

/* Walks every definition. */
void summaries_make_all(Engine *engine);
/* Looks up what stands behind a function, if that has not been done. */
void summaries_prepare(Engine *engine, Function *function);
/* NULL if the function has no body, or is waiting for this very call. */
const Summary *summary_of(Engine *engine, Function *function);
/* NULL if the function has too many already. */
const Summary *summary_specialized(Engine *engine, Function *function, const Bindings *bindings);
