/* Smart pointers: the pointer stands first, and a unique owner's deleter after it. A release is judged where the
 * pointer is handed over. A unique owner then really releases it; the copies of a shared one are not counted. */
#pragma once

#include "engine/models/model.h"

/* Models a member of an owner or of a known deleter, or a function that makes or compares owners. */
bool owners_model(Model *model);
void owners_construct(Model *model, IrOperand self, Type *type, const Item *arguments, uint32_t count);
void owners_destroy(Model *model, IrOperand self, Type *type);
void owners_copy(Model *model, IrOperand to, IrOperand from, Type *type, IrCopyKind kind);
void owners_run_deleter(Model *model, Type *deleter, IrOperand pointer, uint16_t flags);
