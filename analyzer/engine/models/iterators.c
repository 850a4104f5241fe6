#include "engine/models/iterators.h"

#include "engine/models/construct.h"
#include "engine/models/containers.h"

/* The element that an iterator or pointer leads to, if it holds pointers; else NULL. */
static Type *followed_element(const Type *type) {
    Type *element = type_is(type, IR_TYPE_POINTER) ? type_element(type) : type_iterated(type);
    return element && type_holds_pointers(element) ? element : NULL;
}

static bool model_member(Model *model, const Type *element) {
    IrOperand at = model_pointer_at(model, model->self);
    int64_t stride = element->ir->size;
    bool is_backward = model->name[sizeof "operator" - 1] == '-' && !model->is_constructor;
    IrOperand distance =
        model_is(model, "operator++ operator--") ? ir_constant(1) : model_value(model, model->arguments[0]);
    if (model->is_constructor) {
        IrOperand source = model->count ? model_position(model, model->arguments[0]) : ir_constant(0);
        bool is_reversed = type_is_template(model->owner, "std::reverse_iterator");
        model_set_pointer(model, model->self,
                          is_reversed ? model_index(model, source, model_unknown(), stride) : source);
        model_return(model, model_unknown());
    } else if (model_is(model, "operator* operator->")) {
        model_return(model, at);
    } else if (model_is(model, "operator++ operator-- operator+= operator-=")) {
        model_set_pointer(model, model->self, model_index(model, at, distance, is_backward ? -stride : stride));
        model_return_position(model, type_is_aggregate(model->result_type) ? at : model->self);
    } else if (model_is(model, "operator+ operator- operator[]") &&
               type_is(model->arguments[0].type, IR_TYPE_INTEGER)) {
        model_return_position(model, model_index(model, at, distance, is_backward ? -stride : stride));
    } else {
        return false;
    }
    return true;
}

static bool model_comparison(Model *model) {
    bool is_member = type_iterated(model->owner) && model->count == 1;
    Item left = is_member ? model_item_at(model->self, model->owner) : model->arguments[0],
         right = model->arguments[is_member ? 0 : 1];
    if (!model_is(model, "operator== operator!= operator< operator-") || !type_iterated(left.type) ||
        !followed_element(left.type) || !type_iterated(right.type))
        return false;
    IrOperator operation = model_is(model, "operator==")   ? IR_EQUAL
                           : model_is(model, "operator!=") ? IR_NOT_EQUAL
                                                           : IR_LESS;
    model_return(model, model_is(model, "operator-") ? model_unknown()
                                                     : model_binary(model, operation, model_position(model, left),
                                                                    model_position(model, right)));
    return true;
}

static bool model_fixed_sequence(Model *model) {
    Type *type = model->owner;
    if (type_is_vague(type) && model->count == 1 && model_is(model, "begin end cbegin cend"))
        type = model->arguments[0].type;
    bool is_list = type_is_template(type, "std::initializer_list");
    bool is_array = type_is(type, IR_TYPE_ARRAY) || type_is_template(type, "std::array");
    Type *element = type_is(type, IR_TYPE_ARRAY) ? type_element(type) : type_argument(type, 0);
    /* An array of bytes may be placement storage. */
    if ((!is_list && !is_array) || model->is_constructor || element->ir->size == 0)
        return false;
    IrOperand begin = is_list ? model_pointer_at(model, model->self) : model->self;
    IrOperand count = is_list ? model_load(model, model_offset(model, model->self, 8), KEY_INTEGER_TYPE)
                              : ir_constant(type->ir->size / element->ir->size);
    if (model_is(model, "begin cbegin range_begin data front"))
        model_return_position(model, begin);
    else if (model_is(model, "end cend range_end"))
        model_return_position(model, model_index(model, begin, count, element->ir->size));
    else if (model_is(model, "rbegin rend crbegin crend"))
        model_return_position(model, model_index(model, begin, model_unknown(), element->ir->size));
    else if (model_is(model, "back"))
        model_return(model, model_index(model, begin, model_binary(model, IR_SUBTRACT, count, ir_constant(1)),
                                        element->ir->size));
    else if (model_is(model, "operator[] at"))
        model_return(model, model_index(model, begin, model_value(model, model->arguments[0]), element->ir->size));
    else if (model_is(model, "size"))
        model_return(model, count);
    else
        return false;
    return true;
}

static void visit_with(Model *model, Item element, const void *callable) {
    construct_invoke(model, *(const Item *)callable, &element, 1, 0);
}

/* An insert iterator is the address of its container. */
static bool model_filling(Model *model) {
    if (model_is(model, "back_inserter front_inserter inserter") && containers_is_followed(model->arguments[0].type)) {
        model_return_position(model, model->arguments[0].operand);
        return true;
    }
    bool makes = model_is(model, "generate generate_n") && model->count == 3;
    if (!makes && !(model_is(model, "transform") && model->count == 4))
        return false;
    Item target = model->arguments[makes ? 0 : 2];
    Type *container = type_argument(target.type, 0), *source = type_iterated(model->arguments[0].type);
    bool inserts = containers_is_followed(container);
    Type *element = inserts ? type_argument(container, 0) : followed_element(target.type);
    if (!element || !type_is(element, IR_TYPE_POINTER))
        return false;
    const Item input = model_item_at(model_index(model, model_position(model, model->arguments[0]), model_unknown(), 1),
                                     source ? source : type_element(model->arguments[0].type));
    IrOperand made = construct_invoke(model, model->arguments[model->count - 1], &input, makes ? 0 : 1, 0);
    IrOperand start = inserts ? model_pointer_at(model, model_position(model, target)) : model_position(model, target);
    model_set_pointer(model, model_index(model, start, model_unknown(), element->ir->size), made);
    model_forget(model, start, NULL);
    model_return_position(model, model_position(model, target));
    return true;
}

static bool model_algorithm(Model *model) {
    Type *element = type_is_vague(model->owner) ? followed_element(model->arguments[0].type) : NULL;
    if (!element)
        return false;
    IrOperand begin = model_position(model, model->arguments[0]);
    IrOperand any = model_index(model, begin, model_unknown(), element->ir->size);
    if (model_is(model, "for_each") && model->count == 3) {
        model_each(model, begin, model_position(model, model->arguments[1]), element, visit_with, &model->arguments[2]);
        model_return(model, model_unknown());
    } else if (model_is(model, "find find_if find_if_not next prev lower_bound upper_bound min_element max_element "
                               "remove remove_if unique")) {
        if (model->count == 3 && type_is(model->arguments[2].type, IR_TYPE_RECORD) &&
            model_is(model, "find_if find_if_not remove_if"))
            construct_invoke(model, model->arguments[2], &(Item){any, element, true, false}, 1, IR_HAND_OVER);
        model_forget_arguments(model, 0);
        model_return_position(model, any);
    } else if (model_is(model, "copy move copy_n copy_backward move_backward") && model->count == 3 &&
               followed_element(model->arguments[2].type)) {
        IrOperand target =
            model_index(model, model_position(model, model->arguments[2]), model_unknown(), element->ir->size);
        construct_assign(model, target, followed_element(model->arguments[2].type),
                         (Item){any, element, true, model_is(model, "move move_backward")});
        model_forget_arguments(model, 0);
        model_return_position(model, target);
    } else {
        return false;
    }
    return true;
}

bool iterators_model(Model *model) {
    const Type *element = type_iterated(model->owner) ? followed_element(model->owner) : NULL;
    return model_comparison(model) || (element && model_member(model, element)) || model_fixed_sequence(model) ||
           (type_is_vague(model->owner) && model_filling(model)) || model_algorithm(model);
}
