/* A layer shows a unit more than it includes, and shows it in another order. The guards find where that could make the
 * unit mean something else, with no error to tell. */
#pragma once

#include "frontend/guard/trace.h"
#include "ir/subset.h"

/* How a plain parse would have come to a file. */
typedef struct {
    uint32_t order; /* from 1; 0 if it would not have */
    uint32_t includer, line;
    uint8_t nesting;
} Visit;

typedef struct {
    const Trace *trace;
    const Summary *const *layers;
    Visit *visits; /* by file */
    Verdict verdict;
    const char *reason;
} Guard;

/* Replays the trace as a plain parse would have gone, and checks what macros and surroundings each file would meet. */
Guard guard_check_trace(const Trace *trace, const Summary *const layers[LAYER_COUNT]);

/* Checks that the unit, and the project layer's code as the unit would have seen it, use nothing that is hidden.
 * `shared` may be NULL. */
void guard_check_ir(Guard *guard, const IrUnit *unit, const IrUnit *shared, const IrIndex *shared_index,
                    const GArray *borrowed);

/* Checks that the unit defines no template that the project layer has failed to instantiate. */
void guard_check_templates(Guard *guard, const IrUnit *shared);

/* Records that the layer holding `file` cannot be used. */
void guard_object(Guard *guard, uint32_t file, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Whether a standard header that the unit includes spells the name. */
bool guard_sees_in_library(const Guard *guard, const char *name);
