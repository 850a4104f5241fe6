#include "engine/models/allocators.h"

#include "engine/models/construct.h"

static bool is_standard_allocator(const Type *type) {
    return type->ir->template_name &&
           model_name_in(type->ir->template_name, "std::allocator std::__new_allocator __gnu_cxx::new_allocator");
}

static void place(Model *model, IrOperand address, Type *type, const Item *arguments, uint32_t count) {
    IrOperand placed = model_emit(model, (IrInstruction){.opcode = IR_NEW, .flags = IR_IN_PLACE, .type = type->ir->key},
                                  (IrOperand[]){ir_constant(1), address}, 2);
    construct_object(model, placed, type, arguments, count, IR_INITIALIZES_NEW);
}

/* The members of an allocator, given the arguments that follow the allocator itself. */
static bool model_member(Model *model, Type *allocator, IrOperand self, const Item *arguments, uint32_t count) {
    const Function *own = type_has(allocator, IR_TYPE_LIBRARY)
                              ? NULL
                              : construct_find_method(model, allocator, model->name, arguments, count);
    int64_t size = type_argument(allocator, 0)->ir->size;
    Type *pointee = type_element(arguments[0].type);
    IrOperand first = model_value(model, arguments[0]), result = model_unknown();
    if (own) {
        result = construct_call(model, own, self, arguments, count, 0);
    } else if (model_is(model, "allocate") && is_standard_allocator(allocator)) {
        result = model_call(model, KEY_ALLOCATE, (IrOperand[]){model_index(model, ir_constant(0), first, size)}, 1, 0);
    } else if (model_is(model, "deallocate") && is_standard_allocator(allocator)) {
        IrOperand bytes = model_index(model, ir_constant(0), model_value(model, arguments[1]), size);
        model_call(model, KEY_DEALLOCATE, (IrOperand[]){first, bytes}, 2, 0);
    } else if (model_is(model, "construct") && count > 0) {
        place(model, first, pointee, &arguments[1], count - 1);
    } else if (model_is(model, "destroy")) {
        model_destroy(model, first, pointee, IR_EXPLICIT | IR_VIRTUAL);
    } else {
        return false;
    }
    model_return(model, result);
    return true;
}

/* Ranges are followed as one element at an unknown index. */
static bool model_raw_storage(Model *model) {
    bool copies = model_is(model, "uninitialized_copy uninitialized_copy_n uninitialized_move uninitialized_move_n");
    Item target = model->arguments[copies ? 2 : 0];
    if (!type_is(target.type, IR_TYPE_POINTER))
        return false;
    Type *type = type_element(target.type);
    IrOperand first = model_value(model, target), any = model_index(model, first, model_unknown(), type->ir->size);
    if (model_is(model, "construct_at")) {
        place(model, first, type, &model->arguments[1], model->count - 1);
    } else if (model_is(model, "destroy_at destroy destroy_n")) {
        model_destroy(model, model_is(model, "destroy_at") ? first : any, type, IR_EXPLICIT | IR_VIRTUAL);
    } else if (g_str_has_prefix(model->name, "uninitialized_")) {
        model_emit(model, (IrInstruction){.opcode = IR_NEW, .flags = IR_IN_PLACE, .type = type->ir->key},
                   (IrOperand[]){ir_constant(1), any}, 2);
        if (type_holds_pointers(type))
            model_call(model, KEY_COPY_BYTES,
                       (IrOperand[]){first, copies ? model_position(model, model->arguments[0]) : model_unknown(),
                                     model_unknown()},
                       3, 0);
        if (!copies)
            model_forget_arguments(model, 2);
    } else {
        return false;
    }
    if (type_is(model->result_type, IR_TYPE_POINTER))
        model_return(model, model_is(model, "construct_at") ? first : any);
    model_return(model, model_unknown());
    return true;
}

bool allocators_model(Model *model) {
    if (is_standard_allocator(model->owner))
        return model_member(model, model->owner, model->self, model->arguments, model->count);
    if (type_is_template(model->owner, "std::allocator_traits") && model->count > 1)
        return model_member(model, model->arguments[0].type, model->arguments[0].operand, &model->arguments[1],
                            model->count - 1);
    return type_is_vague(model->owner) && model_raw_storage(model);
}
