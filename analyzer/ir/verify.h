/* Checks that IR keeps the promises of ir.h, so that its users need no bounds checks of their own. */
#pragma once

#include "ir/ir.h"

/* Each returns NULL, or a static phrase that names the first broken promise. The arrays must be as long as their
 * counts say; everything in them is distrusted. */
const char *ir_verify_body(const IrBody *body, uint32_t file_count);
const char *ir_verify_unit(const IrUnit *unit);
