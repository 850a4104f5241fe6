/* The library's holders of one value (optional, atomic, pair, function), and the utilities that move values about. */
#pragma once

#include "engine/models/model.h"

bool wrappers_model(Model *model);
/* Each gives false if the type is none of them. */
bool wrappers_destroy(Model *model, IrOperand self, Type *type);
bool wrappers_copy(Model *model, IrOperand to, IrOperand from, Type *type, IrCopyKind kind);

/* A std::function is a function pointer, then a pointer to its own copy of a function object. That pointer is passed as
 * one more argument, which a plain function ignores. `callable` may be NULL. */
void wrappers_construct_function(Model *model, IrOperand self, const Type *type, const Item *callable);
IrOperand wrappers_function_object(Model *model, IrOperand self);
