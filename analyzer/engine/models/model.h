/* The vocabulary that models are written in. */
#pragma once

#include "engine/link/types.h"
#include "ir/builder.h"

/* A value that a model handles. */
typedef struct {
    IrOperand operand;
    Type *type;      /* never a reference */
    bool is_address; /* always so for a record */
    bool is_rvalue;
} Item;

enum { MOST_ITEMS = 12 };

typedef struct {
    Program *program;
    IrBuilder *builder;
    /* of the function that is modelled, if any */
    const char *name; /* unqualified */
    bool is_constructor;
    Type *owner, *result_type;
    IrOperand self, result_address;
    Item arguments[MOST_ITEMS]; /* without `this` */
    uint32_t count;
} Model;

Model model_begin(Program *program, uint32_t input_count);
Model model_begin_function(Program *program, const Function *function);
/* Adds the finished body as a function of `parameter_count` pointers. */
Function *model_finish_helper(Model *model, IrKey key, const char *name, uint32_t parameter_count);
/* Whether the name is one of the space-separated `names`. */
bool model_is(const Model *model, const char *names);
bool model_name_in(const char *name, const char *names);

static inline IrOperand model_unknown(void) {
    return (IrOperand){IR_UNKNOWN, 0};
}

IrOperand model_emit(Model *model, IrInstruction instruction, const IrOperand *operands, uint32_t count);
IrOperand model_load(Model *model, IrOperand address, IrKey type);
void model_store(Model *model, IrOperand address, IrOperand value, IrKey type);
IrOperand model_pointer_at(Model *model, IrOperand address);
void model_set_pointer(Model *model, IrOperand address, IrOperand value);
IrOperand model_index(Model *model, IrOperand base, IrOperand index, int64_t stride);
IrOperand model_offset(Model *model, IrOperand base, int64_t offset);
IrOperand model_field(Model *model, IrOperand record, IrKey type, IrKey field, int64_t offset);
IrOperand model_binary(Model *model, IrOperator operation, IrOperand a, IrOperand b);
IrOperand model_call(Model *model, IrKey function, const IrOperand *operands, uint32_t count, uint16_t flags);
IrOperand model_slot(Model *model, const Type *type);
void model_copy(Model *model, IrOperand to, IrOperand from, const Type *type, IrCopyKind kind);
void model_destroy(Model *model, IrOperand address, const Type *type, uint16_t flags);
/* Unknown code may keep and change `type` at the address; the whole of what it points into if `type` is NULL. */
void model_forget(Model *model, IrOperand address, const Type *type);
void model_forget_arguments(Model *model, uint32_t first);

/* What follows runs only if the condition holds, up to model_end_if on the returned block. */
uint32_t model_if(Model *model, IrOperand condition);
void model_end_if(Model *model, uint32_t after);
void model_return(Model *model, IrOperand value);
/* Returns a pointer, or the iterator that holds it. */
void model_return_position(Model *model, IrOperand pointer);

Item model_item_at(IrOperand address, Type *type);
/* The scalar that an item is or holds; arrays and functions decay. */
IrOperand model_value(Model *model, Item item);
/* The pointer that an item is, or that it holds as an iterator. */
IrOperand model_position(Model *model, Item item);

/* Runs `visit` on the first few elements of a range, and forgets the range if there are more. */
typedef void (*Visit)(Model *model, Item element, const void *data);
void model_each(Model *model, IrOperand begin, IrOperand end, Type *element, Visit visit, const void *data);
