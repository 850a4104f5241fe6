/* Bodies that the engine writes itself: for the standard library and known owners, whose own are never read, and for
 * implicit special members. They are ordinary IR with no positions, so the walk summarises them like any other, and
 * what they do is reported where the user's code calls them. */
#pragma once

#include "engine/link/program.h"

/* NULL if the function has no model. */
const IrBody *model_of_function(Program *program, const Function *function);
/* The whole destruction of a type, taking its address; NULL if there is nothing to follow. */
Function *model_destroyer(Type *type);
/* A copy or move, taking the two addresses; NULL if there is nothing to follow. */
Function *model_copier(Type *type, IrCopyKind kind);
