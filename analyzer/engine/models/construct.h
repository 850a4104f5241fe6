/* What library code does with the user's types: it builds them from forwarded arguments, and calls them. */
#pragma once

#include "engine/models/model.h"

/* Builds a `type` at the address. `flags` go on the constructor's call. */
void construct_object(Model *model, IrOperand address, Type *type, const Item *arguments, uint32_t count,
                      uint16_t flags);
void construct_assign(Model *model, IrOperand address, Type *type, Item value);

/* The type's method of this name that suits the arguments; NULL if there is none, or no telling which. */
const Function *construct_find_method(const Model *model, const Type *type, const char *name, const Item *arguments,
                                      uint32_t count);
IrOperand construct_call(Model *model, const Function *function, IrOperand self, const Item *arguments, uint32_t count,
                         uint16_t flags);
/* Calls a function, a pointer to one, a function object or a std::function. */
IrOperand construct_invoke(Model *model, Item callable, const Item *arguments, uint32_t count, uint16_t flags);
