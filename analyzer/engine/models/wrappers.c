#include "engine/models/wrappers.h"

#include "engine/models/construct.h"

#include <string.h>

static IrOperand object_address(Model *model, IrOperand self) {
    return model_offset(model, self, model->program->pointer_size);
}

IrOperand wrappers_function_object(Model *model, IrOperand self) {
    return model_pointer_at(model, object_address(model, self));
}

static const Function *call_operator_of(const Type *type) {
    for (uint32_t i = 0; i < type->ir->method_count; i++) {
        const Function *method = program_function(type->program, type->ir->methods[i], type->unit);
        if (method && method->body && !(method->ir->flags & IR_FUNCTION_PATTERN) &&
            strcmp(function_short_name(method), "operator()") == 0)
            return method;
    }
    return NULL;
}

/* A function type lists its parameters only in its name, as in "void (int, Row &)". */
static bool passes_reference(const Type *wrapper, uint32_t index) {
    int parentheses = 0, angles = 0;
    for (const char *at = type_argument(wrapper, 0)->ir->name; *at; at++) {
        if (parentheses == 1 && angles == 0 && (*at == ',' || *at == ')') && index-- == 0)
            return at[-1] == '&';
        parentheses += (*at == '(') - (*at == ')');
        angles += (*at == '<') - (*at == '>');
    }
    return false;
}

/* Takes what the std::function takes, with the object last. */
static IrKey invoker_of(Program *program, const Function *method, const Type *wrapper) {
    IrKey key = hash_mix(method->ir->key, wrapper->ir->key);
    if (program_function(program, key, NULL))
        return key;
    Type *result = program_type(program, method->ir->result);
    uint32_t count = MIN(method->ir->parameter_count + type_is_aggregate(result), MOST_ITEMS);
    Model invoker = model_begin(program, count + 1);
    IrOperand operands[MOST_ITEMS];
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = ir_register(i == 0 ? count - 1 : i - 1);
        if (i == 0 || i >= method->ir->parameter_count)
            continue;
        const Type *parameter = program_type(program, method->ir->parameters[i].type);
        Type *scalar = type_unreferenced(parameter);
        if (type_is_aggregate(scalar) || passes_reference(wrapper, i - 1) == (scalar != parameter))
            continue;
        if (scalar == parameter) {
            operands[i] = model_load(&invoker, operands[i], scalar->ir->key);
        } else {
            operands[i] = model_slot(&invoker, scalar);
            model_store(&invoker, operands[i], ir_register(i - 1), scalar->ir->key);
        }
    }
    invoker.result_type = result;
    model_return(&invoker, model_call(&invoker, method->ir->key, operands, count, 0));
    return model_finish_helper(&invoker, key, method->ir->name, count)->ir->key;
}

void wrappers_construct_function(Model *model, IrOperand self, const Type *type, const Item *callable) {
    IrOperand function = ir_constant(0), object = ir_constant(0);
    const Function *method =
        callable && type_is(callable->type, IR_TYPE_RECORD) ? call_operator_of(callable->type) : NULL;
    if (method) {
        function = (IrOperand){IR_FUNCTION, (int64_t)invoker_of(model->program, method, type)};
        object = model_call(model, KEY_CONTAINER_STORAGE, NULL, 0, 0);
        construct_object(model, object, callable->type, callable, 1, 0);
        /* The copy's destructor is not followed. */
        if (type_has(callable->type, IR_TYPE_NONTRIVIAL_DESTRUCTOR))
            model_forget(model, object, NULL);
    } else if (callable) {
        function = model_value(model, *callable);
        if (type_is(callable->type, IR_TYPE_RECORD))
            model_forget(model, callable->operand, callable->type);
    }
    model_set_pointer(model, self, function);
    model_set_pointer(model, object_address(model, self), object);
}

static bool model_function(Model *model) {
    IrOperand result = model->self;
    if (model->is_constructor || model_is(model, "operator=")) {
        wrappers_construct_function(model, model->self, model->owner, model->count ? model->arguments : NULL);
    } else if (model_is(model, "operator()")) {
        IrOperand operands[MOST_ITEMS + 3] = {model_pointer_at(model, model->self)};
        uint32_t count = 1;
        for (uint32_t i = 0; i < model->count; i++)
            operands[count++] = model->arguments[i].operand;
        if (type_is_aggregate(model->result_type))
            operands[count++] = model->result_address;
        operands[count++] = wrappers_function_object(model, model->self);
        result = model_call(model, 0, operands, count, IR_INDIRECT);
    } else if (g_str_has_prefix(model->name, "operator bool")) {
        result = model_binary(model, IR_NOT_EQUAL, model_pointer_at(model, model->self), ir_constant(0));
    } else {
        return false;
    }
    model_return(model, result);
    return true;
}

static bool is_optional(Type *type) {
    return type_is_template(type, "std::optional") && type_argument(type, 0)->ir->size > 0 &&
           type_holds_pointers(type_argument(type, 0));
}

static IrOperand engaged_address(Model *model, IrOperand self, const Type *type) {
    return model_field(model, self, 0, KEY_TAIL_FIELD, type_argument(type, 0)->ir->size);
}

static IrOperand is_engaged(Model *model, IrOperand self, const Type *type) {
    return model_load(model, engaged_address(model, self, type), KEY_INTEGER_TYPE);
}

static void reset_optional(Model *model, IrOperand self, Type *type, bool is_new) {
    if (!is_new && type_has(type, IR_TYPE_NONTRIVIAL_DESTRUCTOR)) {
        uint32_t after = model_if(model, is_engaged(model, self, type));
        model_destroy(model, self, type_argument(type, 0), 0);
        model_end_if(model, after);
    }
    model_store(model, engaged_address(model, self, type), ir_constant(0), KEY_INTEGER_TYPE);
}

static void fill_optional(Model *model, IrOperand self, Type *type, const Item *arguments, uint32_t count) {
    construct_object(model, self, type_argument(type, 0), arguments, count, 0);
    model_store(model, engaged_address(model, self, type), ir_constant(1), KEY_INTEGER_TYPE);
}

static bool model_optional(Model *model) {
    IrOperand result = model->self;
    const char *first = model->arguments[0].type->ir->name;
    uint32_t skipped = strcmp(first, "std::in_place_t") == 0;
    bool sets = model->is_constructor || model_is(model, "operator= emplace reset");
    if (sets && type_is_template(model->arguments[0].type, "std::optional"))
        return false;
    if (sets)
        reset_optional(model, model->self, model->owner, model->is_constructor);
    if (model_is(model, "emplace") || (sets && model->count > 0 && strcmp(first, "std::nullopt_t") != 0))
        fill_optional(model, model->self, model->owner, &model->arguments[skipped], model->count - skipped);
    else if (model_is(model, "has_value") || g_str_has_prefix(model->name, "operator bool"))
        result = is_engaged(model, model->self, model->owner);
    else if (model_is(model, "value_or") && type_is(model->result_type, IR_TYPE_POINTER)) {
        uint32_t after = model_if(model, is_engaged(model, model->self, model->owner));
        model_return(model, model_pointer_at(model, model->self));
        model_end_if(model, after);
        result = model_value(model, model->arguments[0]);
    } else if (!sets && !model_is(model, "operator* operator-> value"))
        return false;
    model_return(model, result);
    return true;
}

static bool model_atomic(Model *model) {
    IrOperand held = model_pointer_at(model, model->self);
    if (model->is_constructor || model_is(model, "store operator= exchange"))
        model_set_pointer(model, model->self, model->count ? model_value(model, model->arguments[0]) : ir_constant(0));
    else if (!model_is(model, "load") && !(g_str_has_prefix(model->name, "operator ") && model->count == 0))
        return false;
    /* Another thread may take the pointer at any time. */
    if (model->count > 0)
        model_emit(model, (IrInstruction){.opcode = IR_ESCAPE, .type = KEY_INTEGER_TYPE}, &model->arguments[0].operand,
                   1);
    model_return(model, model_is(model, "operator=") ? model->arguments[0].operand : held);
    return true;
}

/* Only where a view starts is followed, so what it shows counts as kept. */
static bool model_view(Model *model) {
    IrOperand start = model_pointer_at(model, model->self);
    const Type *first = model->arguments[0].type;
    if (model->is_constructor && (type_is(first, IR_TYPE_POINTER) || type_is(first, IR_TYPE_ARRAY))) {
        start = model_value(model, model->arguments[0]);
        model_set_pointer(model, model->self, start);
        model_emit(model, (IrInstruction){.opcode = IR_ESCAPE, .type = KEY_INTEGER_TYPE}, &start, 1);
    } else if (model_is(model, "remove_prefix")) {
        model_set_pointer(model, model->self,
                          model_index(model, start, model_value(model, model->arguments[0]),
                                      type_argument(model->owner, 0)->ir->size));
    } else if (!model_is(model, "data remove_suffix")) {
        return false;
    }
    model_return(model, start);
    return true;
}

static void model_swap(Model *model) {
    Item a = model->arguments[0], b = model->arguments[1];
    IrOperand kept = model_slot(model, a.type);
    model_copy(model, kept, a.operand, a.type, IR_MOVE_CONSTRUCT);
    model_copy(model, a.operand, b.operand, a.type, IR_MOVE_ASSIGN);
    model_copy(model, b.operand, kept, a.type, IR_MOVE_ASSIGN);
    model_destroy(model, kept, a.type, 0);
}

static IrOperand model_exchange(Model *model) {
    Item target = model->arguments[0];
    IrOperand old = model_value(model, target);
    if (type_is_aggregate(target.type))
        model_copy(model, model->result_address, target.operand, target.type, IR_MOVE_CONSTRUCT);
    construct_assign(model, target.operand, target.type, model->arguments[1]);
    return old;
}

static bool model_utility(Model *model) {
    IrOperand result = model_unknown();
    bool is_thread = model->is_constructor && model_name_in(model->owner->ir->name, "std::thread std::jthread");
    if (model_is(model, "swap") && model->count == 2 && type_is_vague(model->owner)) {
        model_swap(model);
    } else if (model_is(model, "exchange") && model->count == 2 && type_is_vague(model->owner)) {
        result = model_exchange(model);
    } else if (model_is(model, "make_pair make_tuple") || (model->is_constructor && type_is_tuple(model->owner))) {
        construct_object(model, model->is_constructor ? model->self : model->result_address,
                         model->is_constructor ? model->owner : model->result_type, model->arguments, model->count, 0);
    } else if (model_is(model, "make_optional") && is_optional(model->result_type)) {
        fill_optional(model, model->result_address, model->result_type, model->arguments, model->count);
    } else if (model_is(model, "invoke") && model->count > 0 && !type_is_aggregate(model->result_type)) {
        result = construct_invoke(model, model->arguments[0], &model->arguments[1], model->count - 1, 0);
    } else if ((is_thread || model_is(model, "async")) && model->count > 0 &&
               !type_is(model->arguments[0].type, IR_TYPE_INTEGER)) {
        construct_invoke(model, model->arguments[0], &model->arguments[1], model->count - 1, IR_HAND_OVER);
        model_forget_arguments(model, 0);
    } else {
        return false;
    }
    model_return(model, result);
    return true;
}

bool wrappers_model(Model *model) {
    if (type_is_template(model->owner, "std::function"))
        return model_function(model);
    if (type_is_view(model->owner))
        return model_view(model);
    if (is_optional(model->owner))
        return model_optional(model);
    if (type_is_template(model->owner, "std::atomic") && type_is(type_argument(model->owner, 0), IR_TYPE_POINTER))
        return model_atomic(model);
    return model_utility(model);
}

bool wrappers_destroy(Model *model, IrOperand self, Type *type) {
    if (is_optional(type))
        reset_optional(model, self, type, false);
    return is_optional(type) || type_is_template(type, "std::function");
}

bool wrappers_copy(Model *model, IrOperand to, IrOperand from, Type *type, IrCopyKind kind) {
    if (is_optional(type)) {
        reset_optional(model, to, type, kind < IR_COPY_ASSIGN);
        uint32_t after = model_if(model, is_engaged(model, from, type));
        fill_optional(model, to, type,
                      &(Item){from, type_argument(type, 0), true, kind == IR_MOVE_CONSTRUCT || kind == IR_MOVE_ASSIGN},
                      1);
        model_end_if(model, after);
        return true;
    }
    bool has_two_parts = type_is_template(type, "std::function") || type_is_template(type, "std::initializer_list");
    if (!has_two_parts && !type_iterated(type) && !type_is_view(type))
        return false;
    model_set_pointer(model, to, model_pointer_at(model, from));
    if (has_two_parts)
        model_set_pointer(model, object_address(model, to), wrappers_function_object(model, from));
    return true;
}
