/* The IR as text, for people and tests. The form is not stable. */
#pragma once

#include "ir/ir.h"

/* Appends the unit's types, globals and functions. What system headers declare is left out unless it has a body. */
void ir_dump_unit(GString *text, const IrUnit *unit);
/* Appends one body, naming keys from `unit`, which may be NULL. */
void ir_dump_body(GString *text, const IrUnit *unit, const IrBody *body);
