/* Standard containers of things that hold pointers. A container is one pointer to storage of its own, with the indexes
 * of its first element and of its end in front of the elements. A map's elements stand at the index of an integer key,
 * or at an unknown one. An iterator is a pointer to an element. */
#pragma once

#include "engine/models/model.h"

bool containers_is_container(const Type *type);
bool containers_is_followed(const Type *type);
bool containers_model(Model *model);
void containers_construct_empty(Model *model, IrOperand self, Type *type);
void containers_destroy(Model *model, IrOperand self, Type *type);
void containers_copy(Model *model, IrOperand to, IrOperand from, Type *type, IrCopyKind kind);
