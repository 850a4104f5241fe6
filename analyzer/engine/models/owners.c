#include "engine/models/owners.h"

#include "engine/link/classify.h"
#include "engine/models/construct.h"

static const KnownOwner *owner_of(const Type *type) {
    const KnownOwner *owner = type_known_owner(type);
    return owner && !owner->is_deleter ? owner : NULL;
}

/* T or T[]; for a plain class, what its first pointer points to. */
static Type *owned_type(const Type *type) {
    for (uint32_t i = 0; i < type->ir->field_count && type->ir->argument_count == 0; i++)
        if (type_is(program_type(type->program, type->ir->fields[i].type), IR_TYPE_POINTER))
            return type_element(program_type(type->program, type->ir->fields[i].type));
    return type_argument(type, 0);
}

/* NULL if the class releases by itself. */
static Type *deleter_type(const Type *type) {
    int index = owner_of(type)->deleter_argument;
    return index != ARGUMENT_NONE && (uint32_t)index < type->ir->argument_count ? type_argument(type, (uint32_t)index)
                                                                                : NULL;
}

static IrOperand deleter_address(Model *model, IrOperand self) {
    return model_offset(model, self, model->program->pointer_size);
}

static bool has_state(const Type *deleter) {
    return deleter && (!type_is(deleter, IR_TYPE_RECORD) || deleter->ir->field_count > 0 ||
                       type_is_template(deleter, "std::function"));
}

/* Releases as a known owner or deleter does. `pointee` is the static type, and `named` what a report calls the owner.
 */
static void release_as(Model *model, const Type *known_type, const Type *named, const Type *pointee, IrOperand pointer,
                       uint16_t flags) {
    const KnownOwner *known = type_known_owner(known_type);
    const Function *function =
        known->release == OWNER_FUNCTION ? classify_named_function(model->program, known->function) : NULL;
    if (function) {
        model_call(model, function->ir->key, &pointer, 1, flags);
        return;
    }
    if (known->release == OWNER_NOTHING || known->release == OWNER_FUNCTION) {
        model_forget(model, pointer, NULL);
        return;
    }
    bool is_array = known->release == OWNER_DELETE_ARRAY || type_is(owned_type(known_type), IR_TYPE_ARRAY);
    const IrType *element = type_innermost(pointee)->ir;
    flags |= (is_array ? IR_ARRAY : 0) | (element->alignment > model->program->new_alignment ? IR_ALIGNED : 0);
    model_emit(model,
               (IrInstruction){.opcode = IR_DELETE,
                               .flags = flags,
                               .type = element->key,
                               .amount = (int64_t)named->ir->key,
                               .symbol = is_array ? element->operator_delete_array : element->operator_delete},
               &pointer, 1);
}

void owners_run_deleter(Model *model, Type *deleter, IrOperand pointer, uint16_t flags) {
    release_as(model, deleter, deleter, owned_type(deleter), pointer, flags);
}

/* `flags` is IR_HAND_OVER to promise the release, IR_BY_OWNER to make it. */
static void dispose(Model *model, IrOperand self, Type *type, IrOperand pointer, uint16_t flags) {
    Type *deleter = deleter_type(type);
    Type *owned = owned_type(type);
    if (!deleter || type_known_owner(deleter)) {
        release_as(model, deleter ? deleter : type, type,
                   deleter && deleter->ir->argument_count ? owned_type(deleter) : owned, pointer, flags);
        return;
    }
    Item callable = model_item_at(deleter_address(model, self), deleter);
    if (type_has(deleter, IR_TYPE_REFERENCE))
        callable = model_item_at(model_pointer_at(model, callable.operand), type_element(deleter));
    const Item argument = {pointer, program_type(model->program, KEY_POINTER_TYPE), false, true};
    uint32_t after = model_if(model, pointer);
    construct_invoke(model, callable, &argument, 1, flags);
    model_end_if(model, after);
}

static void share(Model *model, Type *type, Item pointer, const Item *deleter) {
    IrOperand value = model_value(model, pointer);
    if (deleter) {
        construct_invoke(model, *deleter, &pointer, 1, IR_SHARED_OWNER);
        model_forget(model, deleter->operand, deleter->type);
    } else {
        /* A shared owner remembers the type that it was given. */
        release_as(model, type, type, type_element(pointer.type), value, IR_SHARED_OWNER);
    }
}

/* Takes the pointer out of another owner. */
static IrOperand take_from(Model *model, IrOperand self, Type *type, Item source) {
    IrOperand pointer = model_pointer_at(model, source.operand);
    if (owner_of(source.type)->is_shared)
        return pointer;
    model_set_pointer(model, source.operand, ir_constant(0));
    if (owner_of(type)->is_shared)
        model_emit(model, (IrInstruction){.opcode = IR_ESCAPE, .type = KEY_INTEGER_TYPE}, &pointer, 1);
    else if (has_state(deleter_type(type)) && deleter_type(source.type))
        construct_object(model, deleter_address(model, self), deleter_type(type),
                         &(Item){deleter_address(model, source.operand), deleter_type(source.type), true, true}, 1, 0);
    return pointer;
}

/* The pointer that the arguments of a constructor, reset or assignment give the owner, checked as handed over. */
static IrOperand adopt(Model *model, IrOperand self, Type *type, const Item *arguments, uint32_t count) {
    if (count == 0 || type_is(arguments[0].type, IR_TYPE_INTEGER))
        return ir_constant(0);
    bool is_shared = owner_of(type)->is_shared;
    IrOperand pointer = model_unknown();
    if (type_is(arguments[0].type, IR_TYPE_POINTER) || type_is(arguments[0].type, IR_TYPE_ARRAY)) {
        pointer = model_value(model, arguments[0]);
        if (is_shared)
            share(model, type, arguments[0], count > 1 ? &arguments[1] : NULL);
        else if (count > 1 && has_state(deleter_type(type)))
            construct_object(model, deleter_address(model, self), deleter_type(type), &arguments[1], 1, 0);
    } else if (owner_of(arguments[0].type)) {
        pointer = count == 1 ? take_from(model, self, type, arguments[0]) : model_value(model, arguments[1]);
    } else {
        model_forget(model, arguments[0].operand, arguments[0].type);
    }
    if (!is_shared)
        dispose(model, self, type, pointer, IR_HAND_OVER);
    return pointer;
}

void owners_construct(Model *model, IrOperand self, Type *type, const Item *arguments, uint32_t count) {
    model_set_pointer(model, self, adopt(model, self, type, arguments, count));
}

void owners_destroy(Model *model, IrOperand self, Type *type) {
    if (!owner_of(type)->is_shared)
        dispose(model, self, type, model_pointer_at(model, self), IR_BY_OWNER);
}

void owners_copy(Model *model, IrOperand to, IrOperand from, Type *type, IrCopyKind kind) {
    IrOperand pointer = model_pointer_at(model, from);
    bool is_move = kind == IR_MOVE_CONSTRUCT || kind == IR_MOVE_ASSIGN;
    if (is_move || (!owner_of(type)->is_shared && kind != IR_COPY_BYTES))
        model_set_pointer(model, from, ir_constant(0));
    if (kind >= IR_COPY_ASSIGN)
        owners_destroy(model, to, type);
    model_set_pointer(model, to, pointer);
    if (has_state(deleter_type(type)))
        model_copy(model, deleter_address(model, to), deleter_address(model, from), deleter_type(type),
                   IR_MOVE_CONSTRUCT);
}

static void exchange(Model *model, IrOperand a, IrOperand b, const Type *type) {
    IrOperand kept = model_slot(model, type);
    model_copy(model, kept, a, type, IR_MOVE_CONSTRUCT);
    model_copy(model, a, b, type, IR_MOVE_CONSTRUCT);
    model_copy(model, b, kept, type, IR_MOVE_CONSTRUCT);
}

static void model_member(Model *model) {
    IrOperand self = model->self;
    Type *type = model->owner;
    IrOperand pointer = model_pointer_at(model, self), result = model_unknown();
    if (model->is_constructor) {
        owners_construct(model, self, type, model->arguments, model->count);
    } else if (model->name[0] == '~') {
        owners_destroy(model, self, type);
    } else if (model_is(model, "reset operator= clear")) {
        IrOperand adopted = adopt(model, self, type, model->arguments, model->count);
        owners_destroy(model, self, type);
        model_set_pointer(model, self, adopted);
        result = self;
    } else if (model_is(model, "release take detach") && type_is(model->result_type, IR_TYPE_POINTER)) {
        model_set_pointer(model, self, ir_constant(0));
        result = pointer;
    } else if (model_is(model, "get data operator-> operator*")) {
        result = pointer;
    } else if (model_is(model, "operator[]")) {
        result = model_index(model, pointer, model_value(model, model->arguments[0]),
                             type_element(model->result_type)->ir->size);
    } else if (model_is(model, "isNull operator!") || g_str_has_prefix(model->name, "operator bool")) {
        result =
            model_binary(model, model_is(model, "isNull operator!") ? IR_EQUAL : IR_NOT_EQUAL, pointer, ir_constant(0));
    } else if (model_is(model, "swap") && model->count == 1) {
        exchange(model, self, model->arguments[0].operand, type);
    } else if (model_is(model, "get_deleter")) {
        result = deleter_address(model, self);
    } else if (!model_is(model, "use_count unique owner_before")) {
        model_forget(model, self, type);
        model_forget_arguments(model, 0);
    }
    model_return(model, result);
}

static void model_make(Model *model) {
    Type *type = model->result_type, *owned = owned_type(type);
    bool is_array = type_is(owned, IR_TYPE_ARRAY);
    const IrType *element = type_innermost(owned)->ir;
    IrOperand count = is_array ? model_value(model, model->arguments[0]) : ir_constant(1);
    /* Which operator new a class has is not recorded, so one with its own operators gets storage of no known family. */
    bool is_traced = !element->operator_delete && !element->operator_delete_array;
    uint16_t flags = (is_array ? IR_ARRAY : 0) | (element->alignment > model->program->new_alignment ? IR_ALIGNED : 0);
    IrOperand pointer =
        is_traced
            ? model_emit(model, (IrInstruction){.opcode = IR_NEW, .type = element->key, .flags = flags}, &count, 1)
            : model_call(model, KEY_CONTAINER_STORAGE, NULL, 0, 0);
    if (!is_array)
        construct_object(model, pointer, owned, model->arguments, model->count, IR_INITIALIZES_NEW);
    if (owner_of(type)->is_shared)
        release_as(model, type, type, owned, pointer, IR_SHARED_OWNER);
    model_set_pointer(model, model->result_address, pointer);
    model_return(model, model_unknown());
}

bool owners_model(Model *model) {
    const KnownOwner *known = type_known_owner(model->owner);
    if (known && known->is_deleter) {
        if (model_is(model, "operator() cleanup"))
            owners_run_deleter(model, model->owner, model_value(model, model->arguments[0]), 0);
        model_return(model, model_unknown());
    } else if (known && !(type_is_aggregate(model->result_type) && model_is(model, "create"))) {
        model_member(model);
    } else if (model_is(model, "make_unique make_shared make_unique_for_overwrite create") &&
               owner_of(model->result_type)) {
        model_make(model);
    } else if (model_is(model, "operator== operator!=") &&
               (owner_of(model->arguments[0].type) || owner_of(model->arguments[1].type))) {
        model_return(model, model_binary(model, model_is(model, "operator==") ? IR_EQUAL : IR_NOT_EQUAL,
                                         model_position(model, model->arguments[0]),
                                         model_position(model, model->arguments[1])));
    } else {
        return false;
    }
    return true;
}
