#include "engine/models/construct.h"

#include "engine/models/containers.h"
#include "engine/models/owners.h"
#include "engine/models/wrappers.h"

#include <string.h>

static uint32_t first_parameter(const Function *function) {
    return (function->ir->flags & IR_FUNCTION_METHOD) ? 1 : 0;
}

/* A rough stand-in for overload resolution: 0 for no match, more for a closer one. */
static int closeness(const Type *parameter, Item argument) {
    const Type *wanted = type_unreferenced(parameter);
    const Type *given = argument.type;
    if (type_same(wanted, given))
        return type_has(parameter, IR_TYPE_RVALUE_REFERENCE) ? (argument.is_rvalue ? 5 : 0) : 4;
    bool gives_pointer =
        type_is(given, IR_TYPE_POINTER) || type_is(given, IR_TYPE_ARRAY) || type_is(given, IR_TYPE_FUNCTION);
    if (type_is(wanted, IR_TYPE_POINTER))
        return !gives_pointer ? 0 : type_derives_from(type_element(given), type_element(wanted), NULL) ? 3 : 2;
    if (type_is(wanted, IR_TYPE_RECORD))
        return type_derives_from(given, wanted, NULL) ? 3 : 1;
    return gives_pointer || type_is(given, IR_TYPE_RECORD) ? type_is_vague(wanted) : 2;
}

static int match(const Model *model, const Function *function, const Item *arguments, uint32_t count) {
    uint32_t first = first_parameter(function);
    if (function->ir->parameter_count < first + count)
        return 0;
    int score = function->ir->parameter_count == first + count ? 100 : 1;
    for (uint32_t i = 0; i < count; i++) {
        int close = closeness(program_type(model->program, function->ir->parameters[first + i].type), arguments[i]);
        if (close == 0)
            return 0;
        score += close;
    }
    return score * 2 + (function->body && !(function->ir->flags & IR_FUNCTION_PATTERN));
}

const Function *construct_find_method(const Model *model, const Type *type, const char *name, const Item *arguments,
                                      uint32_t count) {
    const Function *best = NULL;
    int best_score = 0;
    for (uint32_t i = 0; i < type->ir->method_count; i++) {
        const Function *method = program_function(model->program, type->ir->methods[i], type->unit);
        bool is_named = method && (name ? strcmp(function_short_name(method), name) == 0
                                        : (method->ir->flags & IR_FUNCTION_CONSTRUCTOR) != 0);
        int score = is_named ? match(model, method, arguments, count) : 0;
        best = score > best_score ? method : score == best_score && !name ? NULL : best;
        best_score = MAX(score, best_score);
    }
    return best;
}

static IrOperand pass(Model *model, const Type *parameter, Item argument) {
    Type *wanted = type_unreferenced(parameter);
    if (wanted == parameter && !type_is_aggregate(wanted))
        return model_value(model, argument);
    if (argument.is_address && (type_derives_from(argument.type, wanted, NULL) || type_is_vague(wanted)))
        return argument.operand;
    IrOperand temporary = model_slot(model, wanted);
    if (type_is(wanted, IR_TYPE_RECORD) && !type_has(wanted, IR_TYPE_LIBRARY)) {
        model_forget(model, argument.operand, NULL);
        model_forget(model, temporary, NULL);
    } else {
        construct_object(model, temporary, wanted, &argument, 1, 0);
    }
    return temporary;
}

IrOperand construct_call(Model *model, const Function *function, IrOperand self, const Item *arguments, uint32_t count,
                         uint16_t flags) {
    IrOperand operands[MOST_ITEMS + 1] = {self};
    uint32_t first = first_parameter(function);
    for (uint32_t i = 0; i < count; i++)
        operands[first + i] =
            pass(model, program_type(model->program, function->ir->parameters[first + i].type), arguments[i]);
    return model_call(model, function->ir->key, operands, first + count, flags);
}

static void forget_items(Model *model, const Item *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (type_holds_pointers(items[i].type) && !type_has(type_element(items[i].type), IR_TYPE_CHARACTER))
            model_forget(model, items[i].operand, items[i].is_address ? items[i].type : NULL);
        else if (type_is(items[i].type, IR_TYPE_POINTER))
            model_forget(model, model_value(model, items[i]), items[i].type);
}

IrOperand construct_invoke(Model *model, Item callable, const Item *arguments, uint32_t count, uint16_t flags) {
    const KnownOwner *deleter = type_known_owner(callable.type);
    if (deleter && deleter->is_deleter && count == 1) {
        owners_run_deleter(model, callable.type, model_value(model, arguments[0]), flags);
        return model_unknown();
    }
    bool is_wrapper = type_is_template(callable.type, "std::function");
    if (is_wrapper || !type_is(callable.type, IR_TYPE_RECORD)) {
        IrOperand operands[MOST_ITEMS + 2] = {is_wrapper ? model_pointer_at(model, callable.operand)
                                                         : model_value(model, callable)};
        for (uint32_t i = 0; i < count; i++)
            operands[1 + i] =
                type_is(arguments[i].type, IR_TYPE_RECORD) ? arguments[i].operand : model_value(model, arguments[i]);
        operands[1 + count] = is_wrapper ? wrappers_function_object(model, callable.operand) : model_unknown();
        return model_call(model, 0, operands, 1 + count + is_wrapper, flags | IR_INDIRECT);
    }
    const Function *method = construct_find_method(model, callable.type, "operator()", arguments, count);
    if (!method)
        method = construct_find_method(model, callable.type, "cleanup", arguments, count);
    if (method)
        return construct_call(model, method, callable.operand, arguments, count, flags);
    forget_items(model, arguments, count);
    model_forget(model, callable.operand, callable.type);
    return model_unknown();
}

static void construct_fields(Model *model, IrOperand address, Type *type, const Item *arguments, uint32_t count) {
    const IrType *source = count == 1 && type_is_tuple(arguments[0].type) ? arguments[0].type->ir : NULL;
    for (uint32_t i = 0; i < type->ir->field_count; i++) {
        const IrField *field = &type->ir->fields[i];
        Item value = i < count ? arguments[i] : model_item_at(model_unknown(), model->program->unknown_type);
        g_assert(value.type->ir);
        if (source && i < source->field_count) {
            value = arguments[0];
            value.operand =
                model_field(model, arguments[0].operand, source->key, source->fields[i].key, source->fields[i].offset);
            value.type = program_type(model->program, source->fields[i].type);
            if (type_has(value.type, IR_TYPE_REFERENCE))
                value = (Item){model_pointer_at(model, value.operand), type_element(value.type), true,
                               type_has(value.type, IR_TYPE_RVALUE_REFERENCE)};
        }
        construct_object(model, model_field(model, address, type->ir->key, field->key, field->offset),
                         program_type(model->program, field->type), &value, source || i < count ? 1 : 0, 0);
    }
}

static bool construct_library_object(Model *model, IrOperand address, Type *type, const Item *arguments,
                                     uint32_t count) {
    if (type_known_owner(type) && !type_known_owner(type)->is_deleter)
        owners_construct(model, address, type, arguments, count);
    else if (type_is_tuple(type) && count <= type->ir->field_count)
        construct_fields(model, address, type, arguments, count);
    else if (type_is_template(type, "std::function") && count <= 1)
        wrappers_construct_function(model, address, type, count ? arguments : NULL);
    else if (containers_is_followed(type) && count == 0)
        containers_construct_empty(model, address, type);
    else
        return type_has(type, IR_TYPE_LIBRARY) && !type_holds_pointers(type);
    return true;
}

void construct_object(Model *model, IrOperand address, Type *type, const Item *arguments, uint32_t count,
                      uint16_t flags) {
    if (!type_is_aggregate(type)) {
        IrOperand value = count == 0                          ? ir_constant(0)
                          : type_has(type, IR_TYPE_REFERENCE) ? arguments[0].operand
                                                              : model_value(model, arguments[0]);
        if (count > 0 && type_is(arguments[0].type, IR_TYPE_RECORD))
            forget_items(model, arguments, 1);
        model_store(model, address, value, type->ir->key);
        return;
    }
    if (count == 1 && type_same(arguments[0].type, type)) {
        model_copy(model, address, arguments[0].operand, type,
                   arguments[0].is_rvalue ? IR_MOVE_CONSTRUCT : IR_COPY_CONSTRUCT);
        return;
    }
    if (construct_library_object(model, address, type, arguments, count))
        return;
    const Function *constructor = construct_find_method(model, type, NULL, arguments, count);
    if (count == 0 && !constructor)
        model_emit(model, (IrInstruction){.opcode = IR_ZERO, .type = type->ir->key}, &address, 1);
    if (constructor) {
        construct_call(model, constructor, address, arguments, count, flags);
    } else if (count > 0 || type_has(type, IR_TYPE_LIBRARY)) {
        forget_items(model, arguments, count);
        model_forget(model, address, type);
    }
}

void construct_assign(Model *model, IrOperand address, Type *type, Item value) {
    if (!type_is_aggregate(type)) {
        construct_object(model, address, type, &value, 1, 0);
        return;
    }
    if (type_same(value.type, type)) {
        model_copy(model, address, value.operand, type, value.is_rvalue ? IR_MOVE_ASSIGN : IR_COPY_ASSIGN);
        return;
    }
    IrOperand temporary = model_slot(model, type);
    construct_object(model, temporary, type, &value, 1, 0);
    model_copy(model, address, temporary, type, IR_MOVE_ASSIGN);
    model_destroy(model, temporary, type, 0);
}
