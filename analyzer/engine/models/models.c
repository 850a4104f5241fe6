/* Chooses a function's model, and writes the implicit destructors and copies from the facts about a type. */
#include "engine/models/models.h"

#include "engine/link/classify.h"
#include "engine/models/allocators.h"
#include "engine/models/containers.h"
#include "engine/models/iterators.h"
#include "engine/models/owners.h"
#include "engine/models/wrappers.h"

enum { LONGEST_UNROLLED_ARRAY = 4 };

const IrBody *model_of_function(Program *program, const Function *function) {
    const Type *owner = program_type(program, function->ir->owner);
    bool makes_owner =
        (function->ir->flags & IR_FUNCTION_SYSTEM) && type_known_owner(program_type(program, function->ir->result));
    if (!(function_is_library(function) || type_known_owner(owner) || makes_owner) ||
        (function->ir->flags & IR_FUNCTION_PATTERN) || type_has(owner, IR_TYPE_PATTERN) ||
        function->ir->parameter_count > MOST_ITEMS)
        return NULL;
    /* A writer that declines has at most emitted dead code. */
    Model model = model_begin_function(program, function);
    bool is_written = owners_model(&model) ||
                      (function_is_library(function) && (containers_model(&model) || iterators_model(&model) ||
                                                         allocators_model(&model) || wrappers_model(&model)));
    if (is_written)
        return ir_builder_finish(model.builder, program->arena);
    ir_builder_free(model.builder);
    return NULL;
}

static bool is_owner(const Type *type) {
    return type_known_owner(type) && !type_known_owner(type)->is_deleter;
}

/* A library type whose inside is not followed, though it may hold pointers. */
static bool is_closed(const Type *type) {
    return type_has(type, IR_TYPE_LIBRARY) && type->ir->field_count == 0 && type_is(type, IR_TYPE_RECORD);
}

static void forget_contents(Model *model, IrOperand to, IrOperand from) {
    model_call(model, KEY_COPY_BYTES, (IrOperand[]){to, from, model_unknown()}, 3, 0);
}

static void destroy_parts(Model *model, const Type *type) {
    const IrType *ir = type->ir;
    if (type_is(type, IR_TYPE_ARRAY)) {
        for (int64_t i = ir->count; i-- > 0 && ir->count <= LONGEST_UNROLLED_ARRAY;)
            model_destroy(model, model_offset(model, model->self, i * type_element(type)->ir->size), type_element(type),
                          0);
        if (ir->count == 0 || ir->count > LONGEST_UNROLLED_ARRAY)
            forget_contents(model, ir_constant(0), model->self);
        return;
    }
    if (ir->destructor)
        model_call(model, ir->destructor, &model->self, 1, 0);
    for (uint32_t i = ir->field_count; i-- > 0 && !type_has(type, IR_TYPE_UNION);)
        model_destroy(model, model_field(model, model->self, ir->key, ir->fields[i].key, ir->fields[i].offset),
                      program_type(model->program, ir->fields[i].type), 0);
    for (uint32_t i = ir->base_count; i-- > 0;) {
        if (ir->bases[i].is_virtual)
            model_forget(model, model->self, NULL);
        else
            model_destroy(model, model_offset(model, model->self, ir->bases[i].offset),
                          program_type(model->program, ir->bases[i].type), 0);
    }
}

static const char *helper_name(const Type *type, const char *what) {
    return arena_printf(type->program->arena, "the %s of %s", what, type->ir->name);
}

Function *model_destroyer(Type *type) {
    if (type->destroyer || !type_has(type, IR_TYPE_NONTRIVIAL_DESTRUCTOR) ||
        (type_has(type, IR_TYPE_LIBRARY) && !type_holds_pointers(type)))
        return type->destroyer;
    Model model = model_begin(type->program, 2);
    model.owner = type;
    if (is_owner(type))
        owners_destroy(&model, model.self, type);
    else if (containers_is_container(type))
        containers_destroy(&model, model.self, type);
    else if (!is_closed(type))
        destroy_parts(&model, type);
    else if (!wrappers_destroy(&model, model.self, type))
        forget_contents(&model, ir_constant(0), model.self);
    type->destroyer =
        model_finish_helper(&model, hash_mix(type->ir->key, UINT8_MAX), helper_name(type, "destructor"), 1);
    return type->destroyer;
}

static void copy_parts(Model *model, IrOperand to, IrOperand from, const Type *type, IrCopyKind kind) {
    const IrType *ir = type->ir;
    if (type_is(type, IR_TYPE_ARRAY)) {
        const Type *element = type_element(type);
        bool is_unrolled = ir->count <= LONGEST_UNROLLED_ARRAY && !type_has(element, IR_TYPE_CHARACTER);
        for (int64_t i = 0; i < ir->count && is_unrolled; i++)
            model_copy(model, model_offset(model, to, i * element->ir->size),
                       model_offset(model, from, i * element->ir->size), element, kind);
        if (!is_unrolled)
            model_call(
                model, KEY_COPY_BYTES,
                (IrOperand[]){to, type_holds_pointers((Type *)element) ? from : ir_constant(0), ir_constant(ir->size)},
                3, 0);
        return;
    }
    for (uint32_t i = 0; i < ir->base_count; i++)
        model_copy(model, model_offset(model, to, ir->bases[i].offset), model_offset(model, from, ir->bases[i].offset),
                   program_type(model->program, ir->bases[i].type), kind);
    for (uint32_t i = 0; i < ir->field_count; i++) {
        const IrField *field = &ir->fields[i];
        model_copy(model, model_field(model, to, ir->key, field->key, field->offset),
                   model_field(model, from, ir->key, field->key, field->offset),
                   program_type(model->program, field->type), type_has(type, IR_TYPE_UNION) ? IR_COPY_BYTES : kind);
    }
}

static IrKey written_copier(const IrType *ir, IrCopyKind kind) {
    IrKey move = kind == IR_MOVE_CONSTRUCT ? ir->move_constructor : kind == IR_MOVE_ASSIGN ? ir->move_assignment : 0;
    if (move || kind == IR_COPY_BYTES)
        return move;
    return kind < IR_COPY_ASSIGN ? ir->copy_constructor : ir->copy_assignment;
}

Function *model_copier(Type *type, IrCopyKind kind) {
    if (type->copiers[kind] || (is_closed(type) && !type_holds_pointers(type)))
        return type->copiers[kind];
    Model model = model_begin(type->program, 3);
    model.owner = type;
    IrOperand operands[] = {ir_register(0), ir_register(1)};
    if (is_owner(type)) {
        owners_copy(&model, operands[0], operands[1], type, kind);
    } else if (written_copier(type->ir, kind)) {
        model_call(&model, written_copier(type->ir, kind), operands, 2, 0);
    } else if (containers_is_followed(type)) {
        containers_copy(&model, operands[0], operands[1], type, kind);
    } else if (!is_closed(type) && !type_is_vague(type)) {
        copy_parts(&model, operands[0], operands[1], type, kind);
    } else if (!wrappers_copy(&model, operands[0], operands[1], type, kind)) {
        model_call(&model, KEY_COPY_BYTES, (IrOperand[]){operands[0], operands[1], ir_constant(type->ir->size)}, 3, 0);
    }
    const char *name = helper_name(type, kind == IR_MOVE_CONSTRUCT || kind == IR_MOVE_ASSIGN ? "move" : "copy");
    type->copiers[kind] = model_finish_helper(&model, hash_mix(type->ir->key, kind), name, 2);
    return type->copiers[kind];
}
