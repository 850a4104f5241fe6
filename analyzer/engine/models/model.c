#include "engine/models/model.h"

#include <string.h>

enum { UNROLLED_ELEMENTS = 3 };

Model model_begin(Program *program, uint32_t input_count) {
    return (Model){.program = program,
                   .builder = ir_builder_new(input_count),
                   .self = ir_register(0),
                   .name = "",
                   .owner = program->unknown_type,
                   .result_type = program->unknown_type};
}

Model model_begin_function(Program *program, const Function *function) {
    const IrFunction *ir = function->ir;
    Model model = model_begin(program, function_input_count(function));
    model.name = function_short_name(function);
    model.is_constructor = ir->flags & IR_FUNCTION_CONSTRUCTOR;
    model.owner = program_type(program, ir->owner);
    model.result_type = program_type(program, ir->result);
    model.result_address = ir_register(ir->parameter_count);
    for (uint32_t i = (ir->flags & IR_FUNCTION_METHOD) ? 1 : 0; i < ir->parameter_count && model.count < MOST_ITEMS;
         i++) {
        const Type *type = program_type(program, ir->parameters[i].type);
        bool is_reference = type_has(type, IR_TYPE_REFERENCE);
        model.arguments[model.count++] =
            (Item){ir_register(i), type_unreferenced(type), is_reference || type_is_aggregate(type),
                   !is_reference || type_has(type, IR_TYPE_RVALUE_REFERENCE)};
    }
    for (uint32_t i = model.count; i < MOST_ITEMS; i++)
        model.arguments[i] = (Item){model_unknown(), program->unknown_type, false, false};
    return model;
}

Function *model_finish_helper(Model *model, IrKey key, const char *name, uint32_t parameter_count) {
    Arena *arena = model->program->arena;
    model_return(model, model_unknown());
    IrParameter *parameters = ARENA_NEW(arena, IrParameter, parameter_count);
    for (uint32_t i = 0; i < parameter_count; i++)
        parameters[i].type = KEY_POINTER_TYPE;
    const IrFunction ir = {.key = key,
                           .name = name,
                           .parameters = parameters,
                           .parameter_count = parameter_count,
                           .result = model->result_type->ir->key,
                           .owner = model->owner->ir->key};
    Function *function = program_add_function(model->program, arena_copy(arena, &ir, sizeof ir));
    function->body = ir_builder_finish(model->builder, arena);
    return function;
}

bool model_name_in(const char *name, const char *names) {
    size_t length = strlen(name);
    for (const char *at = strstr(names, name); at && length > 0; at = strstr(at + 1, name))
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

bool model_is(const Model *model, const char *names) {
    return model_name_in(model->name, names);
}

IrOperand model_emit(Model *model, IrInstruction instruction, const IrOperand *operands, uint32_t count) {
    bool has_result = instruction.opcode <= IR_LOAD || instruction.opcode == IR_CALL || instruction.opcode == IR_NEW;
    IrOperand result = has_result ? ir_new_register(model->builder) : model_unknown();
    instruction.result = has_result ? (uint32_t)result.value : IR_NONE;
    instruction.unwind = IR_NONE;
    ir_append(model->builder, instruction, operands, count);
    return result;
}

IrOperand model_load(Model *model, IrOperand address, IrKey type) {
    return model_emit(model, (IrInstruction){.opcode = IR_LOAD, .type = type}, &address, 1);
}

void model_store(Model *model, IrOperand address, IrOperand value, IrKey type) {
    model_emit(model, (IrInstruction){.opcode = IR_STORE, .type = type}, (IrOperand[]){address, value}, 2);
}

IrOperand model_pointer_at(Model *model, IrOperand address) {
    return model_load(model, address, KEY_POINTER_TYPE);
}

void model_set_pointer(Model *model, IrOperand address, IrOperand value) {
    model_store(model, address, value, KEY_POINTER_TYPE);
}

IrOperand model_index(Model *model, IrOperand base, IrOperand index, int64_t stride) {
    return model_emit(model, (IrInstruction){.opcode = IR_OFFSET, .amount = stride}, (IrOperand[]){base, index}, 2);
}

IrOperand model_offset(Model *model, IrOperand base, int64_t offset) {
    return offset ? model_emit(model, (IrInstruction){.opcode = IR_BASE, .amount = offset}, &base, 1) : base;
}

IrOperand model_field(Model *model, IrOperand record, IrKey type, IrKey field, int64_t offset) {
    return model_emit(model, (IrInstruction){.opcode = IR_FIELD, .type = type, .symbol = field, .amount = offset},
                      &record, 1);
}

IrOperand model_binary(Model *model, IrOperator operation, IrOperand a, IrOperand b) {
    return model_emit(model, (IrInstruction){.opcode = IR_BINARY, .variant = operation}, (IrOperand[]){a, b}, 2);
}

IrOperand model_call(Model *model, IrKey function, const IrOperand *operands, uint32_t count, uint16_t flags) {
    return model_emit(model,
                      (IrInstruction){.opcode = IR_CALL, .symbol = function, .flags = flags, .type = KEY_POINTER_TYPE},
                      operands, count);
}

IrOperand model_slot(Model *model, const Type *type) {
    return ir_new_slot(model->builder, (IrSlot){.type = type->ir->key}, false);
}

void model_copy(Model *model, IrOperand to, IrOperand from, const Type *type, IrCopyKind kind) {
    if (type_is_aggregate(type))
        model_emit(model, (IrInstruction){.opcode = IR_COPY, .variant = kind, .type = type->ir->key},
                   (IrOperand[]){to, from}, 2);
    else if (!type_is(type, IR_TYPE_OTHER))
        model_store(model, to, model_load(model, from, type->ir->key), type->ir->key);
}

void model_destroy(Model *model, IrOperand address, const Type *type, uint16_t flags) {
    if (type_has(type, IR_TYPE_NONTRIVIAL_DESTRUCTOR) || (flags & IR_EXPLICIT))
        model_emit(model, (IrInstruction){.opcode = IR_DESTROY, .type = type->ir->key, .flags = flags}, &address, 1);
}

void model_forget(Model *model, IrOperand address, const Type *type) {
    model_emit(model, (IrInstruction){.opcode = IR_ESCAPE, .type = type ? type->ir->key : 0}, &address, 1);
}

void model_forget_arguments(Model *model, uint32_t first) {
    for (uint32_t i = first; i < model->count; i++)
        if (type_holds_pointers(model->arguments[i].type))
            model_forget(model, model->arguments[i].operand,
                         model->arguments[i].is_address ? model->arguments[i].type : NULL);
}

uint32_t model_if(Model *model, IrOperand condition) {
    uint32_t then = ir_new_block(model->builder), after = ir_new_block(model->builder);
    ir_end_block(model->builder, (IrBlock){.exit = IR_BRANCH, .next = {then, after}, .operand = condition});
    ir_enter_block(model->builder, then);
    return after;
}

void model_end_if(Model *model, uint32_t after) {
    ir_end_block(model->builder, (IrBlock){.exit = IR_JUMP, .next = {after, IR_NONE}});
    ir_enter_block(model->builder, after);
}

void model_return(Model *model, IrOperand value) {
    ir_end_block(model->builder, (IrBlock){.exit = IR_RETURN, .next = {IR_NONE, IR_NONE}, .operand = value});
}

void model_return_position(Model *model, IrOperand pointer) {
    if (type_is_aggregate(model->result_type))
        model_set_pointer(model, model->result_address, pointer);
    model_return(model, pointer);
}

Item model_item_at(IrOperand address, Type *type) {
    return (Item){address, type, true, false};
}

IrOperand model_value(Model *model, Item item) {
    if (!item.is_address || type_is(item.type, IR_TYPE_ARRAY) || type_is(item.type, IR_TYPE_FUNCTION))
        return item.operand;
    return type_is(item.type, IR_TYPE_RECORD) ? model_unknown() : model_load(model, item.operand, item.type->ir->key);
}

IrOperand model_position(Model *model, Item item) {
    return type_is(item.type, IR_TYPE_RECORD) ? model_pointer_at(model, item.operand) : model_value(model, item);
}

void model_each(Model *model, IrOperand begin, IrOperand end, Type *element, Visit visit, const void *data) {
    uint32_t afters[UNROLLED_ELEMENTS + 1];
    for (int i = 0; i <= UNROLLED_ELEMENTS; i++) {
        IrOperand at = model_index(model, begin, ir_constant(i), element->ir->size);
        afters[i] = model_if(model, model_binary(model, IR_NOT_EQUAL, at, end));
        if (i < UNROLLED_ELEMENTS)
            visit(model, model_item_at(at, element), data);
        else
            model_forget(model, begin, NULL);
    }
    for (int i = UNROLLED_ELEMENTS; i >= 0; i--)
        model_end_if(model, afters[i]);
}
