/* Where virtual calls can go. */
#pragma once

#include "engine/link/program.h"

/* The method and every override of it that the program defines. */
const GPtrArray *dispatch_targets(Program *program, Function *method);
/* The final overrider in `dynamic`. */
Function *dispatch_resolve(Program *program, Function *method, const Type *dynamic);
