/* Tells a fault as its two ends and the steps between them. */
#pragma once

#include "rules/wording.h"

Location trace_location(const Site *site, Arena *arena);
/* Where the fault's pointer comes from: its allocation, declaration, literal or placement. */
const Site *trace_origin_site(const Fault *fault);
/* Where the function that loses a block got it. */
const Site *trace_acquisition_site(const Fault *fault);
/* Sets the ends and steps. `others` bring further pointers to the same release. */
void trace_fill(Finding *finding, const Fault *fault, const Wording *wording, const Fault *const *others,
                uint32_t other_count);
