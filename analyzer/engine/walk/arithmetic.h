/* Computes with symbolic values. Sums are kept linear and in one order, so an offset that is added and later taken
 * off again cancels, and a comparison that is made twice gives the same term. */
#pragma once

#include "engine/walk/term.h"

/* a + b * scale. `instance` names the result if it is too complex to keep. */
Value value_add(Terms *terms, Value a, Value b, int64_t scale, uint64_t instance);
Value value_compute(Terms *terms, IrOperator operation, Value a, Value b, uint64_t instance);
/* A constant if the terms alone settle it, else a test. */
Value value_relate(Terms *terms, Value a, Relation relation, Value b, uint64_t instance);
/* The result of a pure function of up to two arguments. */
Value value_pure_call(Terms *terms, const Function *function, Value a, Value b, uint64_t instance);

/* Saturating, with INT64_MIN and INT64_MAX as the infinities. */
int64_t bound_add(int64_t bound, int64_t other);
int64_t bound_scale(int64_t bound, int64_t scale);
