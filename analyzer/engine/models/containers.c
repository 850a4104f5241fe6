#include "engine/models/containers.h"

#include "engine/models/construct.h"

static const char sequences[] =
    "std::vector std::stack std::priority_queue std::set std::multiset std::unordered_set std::unordered_multiset";
static const char queues[] = "std::deque std::list std::forward_list std::queue";
static const char maps[] = "std::map std::multimap std::unordered_map std::unordered_multimap";

/* One container in a model. */
typedef struct {
    Model *model;
    Type *type, *element;
    IrOperand storage;
} Container;

static bool is_one_of(const Type *type, const char *names) {
    return type->ir->template_name && model_name_in(type->ir->template_name, names);
}

static Type *allocator_of(const Type *type) {
    return type_argument(type, type->ir->argument_count - 1);
}

static Type *element_of(const Type *type) {
    return type_argument(is_one_of(type, maps) ? allocator_of(type) : type, 0);
}

bool containers_is_container(const Type *type) {
    return type_has(type, IR_TYPE_LIBRARY) &&
           (is_one_of(type, sequences) || is_one_of(type, queues) || is_one_of(type, maps));
}

bool containers_is_followed(const Type *type) {
    return containers_is_container(type) && element_of(type)->ir->size > 0 && type_holds_pointers(element_of(type));
}

static Container open_container(Model *model, IrOperand self, Type *type) {
    return (Container){model, type, element_of(type), model_pointer_at(model, self)};
}

static IrOperand bound_address(const Container *container, IrKey bound) {
    return model_field(container->model, container->storage, 0, bound, bound == KEY_TAIL_FIELD ? -8 : -16);
}

static bool has_moving_head(const Type *type) {
    return is_one_of(type, queues) || is_one_of(type, maps);
}

static IrOperand bound_of(const Container *container, IrKey bound) {
    if (bound == KEY_HEAD_FIELD && !has_moving_head(container->type))
        return ir_constant(0);
    return model_load(container->model, bound_address(container, bound), KEY_INTEGER_TYPE);
}

static void set_bound(const Container *container, IrKey bound, IrOperand index) {
    if (bound == KEY_TAIL_FIELD || has_moving_head(container->type))
        model_store(container->model, bound_address(container, bound), index, KEY_INTEGER_TYPE);
}

static IrOperand element_at(const Container *container, IrOperand index) {
    return model_index(container->model, container->storage, index, container->element->ir->size);
}

static IrOperand plus(const Container *container, IrOperand index, int64_t step) {
    return model_binary(container->model, IR_ADD, index, ir_constant(step));
}

static void destroy_element(Model *model, Item element, const void *data) {
    (void)data;
    model_destroy(model, element.operand, element.type, 0);
}

static void each_element(const Container *container, Visit visit, const void *data) {
    model_each(container->model, element_at(container, bound_of(container, KEY_HEAD_FIELD)),
               element_at(container, bound_of(container, KEY_TAIL_FIELD)), container->element, visit, data);
}

static void destroy_elements(const Container *container) {
    if (!type_has(container->element, IR_TYPE_NONTRIVIAL_DESTRUCTOR))
        return;
    if (is_one_of(container->type, maps))
        model_forget(container->model, container->storage, NULL);
    else
        each_element(container, destroy_element, NULL);
}

void containers_construct_empty(Model *model, IrOperand self, Type *type) {
    const Container container = {model, type, element_of(type), model_call(model, KEY_CONTAINER_STORAGE, NULL, 0, 0)};
    model_set_pointer(model, self, container.storage);
    set_bound(&container, KEY_HEAD_FIELD, ir_constant(0));
    set_bound(&container, KEY_TAIL_FIELD, ir_constant(0));
}

/* A container gives back to the user's allocator what it got from it. */
static void use_allocator(Model *model, Type *allocator) {
    Item arguments[] = {{model_unknown(), program_type(model->program, KEY_POINTER_TYPE), false, true},
                        {model_binary(model, IR_ADD, model_unknown(), ir_constant(0)),
                         program_type(model->program, KEY_SIZE_TYPE), false, true}};
    const Function *allocate = construct_find_method(model, allocator, "allocate", &arguments[1], 1);
    const Function *deallocate = construct_find_method(model, allocator, "deallocate", arguments, 2);
    if (!allocate || !deallocate)
        return;
    IrOperand self = model_slot(model, allocator);
    arguments[1].operand = model_load(model, model_slot(model, arguments[1].type), KEY_SIZE_TYPE);
    arguments[0].operand = construct_call(model, allocate, self, &arguments[1], 1, 0);
    construct_call(model, deallocate, self, arguments, 2, 0);
    model_forget(model, arguments[0].operand, NULL);
}

void containers_destroy(Model *model, IrOperand self, Type *type) {
    if (!type_has(allocator_of(type), IR_TYPE_LIBRARY))
        use_allocator(model, allocator_of(type));
    if (!containers_is_followed(type))
        return;
    const Container container = open_container(model, self, type);
    destroy_elements(&container);
    model_set_pointer(model, self, ir_constant(0));
}

static IrOperand append(const Container *container, const Item *arguments, uint32_t count) {
    IrOperand tail = bound_of(container, KEY_TAIL_FIELD), address = element_at(container, tail);
    construct_object(container->model, address, container->element, arguments, count, 0);
    set_bound(container, KEY_TAIL_FIELD, plus(container, tail, 1));
    return address;
}

static void append_copy(Model *model, Item element, const void *container) {
    (void)model;
    append(container, &element, 1);
}

/* Fills a new container from a range. */
static void construct_from(Model *model, IrOperand self, Type *type, IrOperand begin, IrOperand end, Type *element) {
    containers_construct_empty(model, self, type);
    const Container container = open_container(model, self, type);
    model_each(model, begin, end, element, append_copy, &container);
    /* A map's elements belong at their keys. */
    uint32_t after =
        model_if(model, is_one_of(type, maps)
                            ? ir_constant(1)
                            : model_binary(model, IR_NOT_EQUAL, model_binary(model, IR_SUBTRACT, end, begin),
                                           model_index(model, ir_constant(0), bound_of(&container, KEY_TAIL_FIELD),
                                                       element->ir->size)));
    model_forget(model, container.storage, NULL);
    model_end_if(model, after);
}

void containers_copy(Model *model, IrOperand to, IrOperand from, Type *type, IrCopyKind kind) {
    const Container source = open_container(model, from, type);
    if (kind >= IR_COPY_ASSIGN) {
        const Container old = open_container(model, to, type);
        destroy_elements(&old);
    }
    if (kind == IR_MOVE_CONSTRUCT || kind == IR_MOVE_ASSIGN || kind == IR_COPY_BYTES) {
        containers_construct_empty(model, from, type);
        model_set_pointer(model, to, source.storage);
        return;
    }
    construct_from(model, to, type, element_at(&source, bound_of(&source, KEY_HEAD_FIELD)),
                   element_at(&source, bound_of(&source, KEY_TAIL_FIELD)), source.element);
}

static void model_constructor(Model *model) {
    Item first = model->arguments[0];
    if (type_is_template(first.type, "std::initializer_list")) {
        Type *element = type_argument(first.type, 0);
        IrOperand begin = model_pointer_at(model, first.operand);
        IrOperand count = model_load(model, model_offset(model, first.operand, 8), KEY_INTEGER_TYPE);
        construct_from(model, model->self, model->owner, begin, model_index(model, begin, count, element->ir->size),
                       element);
        return;
    }
    if (type_iterated(first.type) || type_is(first.type, IR_TYPE_POINTER)) {
        Type *element = type_iterated(first.type) ? type_iterated(first.type) : type_element(first.type);
        construct_from(model, model->self, model->owner, model_position(model, first),
                       model_position(model, model->arguments[1]), element);
        return;
    }
    containers_construct_empty(model, model->self, model->owner);
    const Container container = open_container(model, model->self, model->owner);
    if (type_is(first.type, IR_TYPE_INTEGER)) {
        set_bound(&container, KEY_TAIL_FIELD, model_value(model, first));
        if (type_same(model->arguments[1].type, container.element))
            construct_object(model, element_at(&container, model_unknown()), container.element, &model->arguments[1], 1,
                             0);
    } else if (containers_is_container(first.type)) {
        model_forget_arguments(model, 0);
        model_forget(model, container.storage, NULL);
    }
}

/* A map's bounds are exact while it has had one key, and unknown from the second on. */
static void note_key(const Container *container, IrOperand index) {
    Model *model = container->model;
    IrOperand count =
        model_binary(model, IR_SUBTRACT, bound_of(container, KEY_TAIL_FIELD), bound_of(container, KEY_HEAD_FIELD));
    IrOperand head = model_binary(model, IR_ADD, index, model_binary(model, IR_MULTIPLY, count, model_unknown()));
    set_bound(container, KEY_HEAD_FIELD, head);
    set_bound(container, KEY_TAIL_FIELD,
              model_binary(model, IR_ADD, plus(container, head, 1),
                           model_binary(model, IR_MULTIPLY, count, model_unknown())));
}

static IrOperand keyed_element(const Container *container, Item key) {
    Model *model = container->model;
    const Type *key_type = type_argument(container->type, 0);
    bool is_indexed = type_is(key_type, IR_TYPE_INTEGER) && type_is(key.type, IR_TYPE_INTEGER) &&
                      !is_one_of(container->type, "std::multimap std::unordered_multimap");
    IrOperand index = is_indexed ? model_value(model, key) : model_load(model, ir_constant(0), KEY_INTEGER_TYPE);
    if (!model_is(model, "at find"))
        note_key(container, index);
    return element_at(container, index);
}

static IrOperand pair_part(const Container *container, IrOperand pair, uint32_t index, Type **type) {
    const IrType *ir = container->element->ir;
    const IrField *field = &ir->fields[index];
    *type = program_type(container->model->program, field->type);
    return model_field(container->model, pair, ir->key, field->key, field->offset);
}

static bool model_map_member(const Container *container) {
    Model *model = container->model;
    uint32_t first =
        type_iterated(model->arguments[0].type) && model->count > 1 && !type_iterated(model->arguments[1].type) ? 1 : 0;
    Item key = model->arguments[first];
    bool has_key = model->count > first + 1 || !model_is(model, "insert emplace");
    if (!model_is(model, "operator[] at insert emplace emplace_hint try_emplace insert_or_assign find") ||
        container->element->ir->field_count != 2 || type_iterated(key.type) ||
        type_is_template(key.type, "std::initializer_list"))
        return false;
    if (!has_key && type_is_template(key.type, "std::pair") && key.type->ir->field_count == 2)
        key = model_item_at(key.operand, program_type(model->program, key.type->ir->fields[0].type));
    IrOperand pair = keyed_element(container, key);
    Type *key_type = NULL, *value_type = NULL;
    IrOperand key_address = pair_part(container, pair, 0, &key_type),
              value_address = pair_part(container, pair, 1, &value_type);
    if (!has_key) {
        construct_object(model, pair, container->element, &model->arguments[first], model->count - first, 0);
    } else if (!model_is(model, "at find")) {
        if (type_holds_pointers(key_type))
            construct_object(model, key_address, key_type, &key, 1, 0);
        if (!model_is(model, "operator[]"))
            construct_object(model, value_address, value_type, &model->arguments[first + 1], model->count - first - 1,
                             0);
    }
    model_return_position(model, model_is(model, "operator[] at") ? value_address : pair);
    return true;
}

static bool model_access(const Container *container) {
    Model *model = container->model;
    IrOperand head = bound_of(container, KEY_HEAD_FIELD), tail = bound_of(container, KEY_TAIL_FIELD);
    bool is_unordered = is_one_of(container->type, "std::priority_queue");
    if (model_is(model, "rbegin rend crbegin crend find lower_bound upper_bound") ||
        (is_unordered && model_is(model, "top")))
        model_return_position(model, element_at(container, model_unknown()));
    else if (model_is(model, "begin cbegin range_begin front data"))
        model_return_position(model, element_at(container, head));
    else if (model_is(model, "end cend range_end"))
        model_return_position(model, element_at(container, tail));
    else if (model_is(model, "back top"))
        model_return(model, element_at(container, plus(container, tail, -1)));
    else if (model_is(model, "operator[] at"))
        model_return(model,
                     element_at(container, model_binary(model, IR_ADD, head, model_value(model, model->arguments[0]))));
    else if (model_is(model, "size"))
        model_return(model, model_binary(model, IR_SUBTRACT, tail, head));
    else if (model_is(model, "empty"))
        model_return(model, model_binary(model, IR_EQUAL, tail, head));
    else if (model_is(model, "count contains capacity max_size reserve shrink_to_fit get_allocator"))
        model_return(model, model_unknown());
    else
        return false;
    return true;
}

static void pop(const Container *container, bool is_front) {
    IrKey bound = is_front ? KEY_HEAD_FIELD : KEY_TAIL_FIELD;
    IrOperand index = bound_of(container, bound), moved = plus(container, index, is_front ? 1 : -1);
    model_destroy(container->model, element_at(container, is_front ? index : moved), container->element, 0);
    set_bound(container, bound, moved);
}

/* What is put somewhere in the middle leaves no element where it was. */
static IrOperand insert_anywhere(const Container *container) {
    Model *model = container->model;
    IrOperand address = element_at(container, model_unknown());
    Item value = model->arguments[model->count ? model->count - 1 : 0];
    if (type_iterated(value.type) && model->count > 1)
        value = model_item_at(
            model_index(model, model_position(model, model->arguments[model->count - 2]), model_unknown(), 1),
            type_iterated(value.type));
    if (model_is(model, "insert emplace insert_after emplace_after resize assign") &&
        !type_is(value.type, IR_TYPE_INTEGER) && !type_is_template(value.type, "std::initializer_list"))
        construct_object(model, address, container->element, &value, 1, 0);
    model_forget(model, container->storage, NULL);
    if (!model_is(model, "erase remove"))
        model_forget_arguments(model, 0);
    return address;
}

static void model_change(const Container *container) {
    Model *model = container->model;
    bool has_position =
        type_iterated(model->arguments[0].type) || type_is_template(model->arguments[0].type, "std::initializer_list");
    IrOperand result = model_unknown();
    if (model_is(model, "push_back emplace_back push") || (model_is(model, "insert emplace") && !has_position)) {
        result = append(container, model->arguments, model->count);
    } else if (model_is(model, "insert emplace") && model->count == 2 &&
               type_same(model->arguments[1].type, container->element)) {
        IrOperand end = element_at(container, bound_of(container, KEY_TAIL_FIELD));
        uint32_t elsewhere =
            model_if(model, model_binary(model, IR_EQUAL, model_position(model, model->arguments[0]), end));
        model_return_position(model, append(container, &model->arguments[1], 1));
        model_end_if(model, elsewhere);
        result = insert_anywhere(container);
    } else if (model_is(model, "push_front emplace_front")) {
        IrOperand head = plus(container, bound_of(container, KEY_HEAD_FIELD), -1);
        result = element_at(container, head);
        construct_object(model, result, container->element, model->arguments, model->count, 0);
        set_bound(container, KEY_HEAD_FIELD, head);
    } else if (model_is(model, "pop_back pop_front pop") && !is_one_of(container->type, "std::priority_queue")) {
        pop(container, model_is(model, "pop_front") || is_one_of(container->type, "std::queue"));
    } else if (model_is(model, "clear")) {
        destroy_elements(container);
        containers_construct_empty(model, model->self, container->type);
    } else if (model_is(model, "swap")) {
        model_set_pointer(model, model->self, model_pointer_at(model, model->arguments[0].operand));
        model_set_pointer(model, model->arguments[0].operand, container->storage);
    } else {
        result = insert_anywhere(container);
    }
    model_return_position(model, model_is(model, "operator=") ? model->self : result);
}

/* The bytes of a string or vector count as a part of it, which is enough to tell who owns them and when they end. */
static bool model_bytes(Model *model) {
    bool is_vector = type_is_template(model->owner, "std::vector");
    if (!(is_vector || type_is_template(model->owner, "std::basic_string")) ||
        !(model_is(model, "data c_str") || (is_vector && model_is(model, "operator[] front") &&
                                            type_has(type_argument(model->owner, 0), IR_TYPE_CHARACTER))))
        return false;
    model_return(model, model_index(model, model->self, model_unknown(), 1));
    return true;
}

bool containers_model(Model *model) {
    /* std::begin(c) is c.begin(). */
    if (type_is_vague(model->owner) && model_is(model, "begin end cbegin cend size empty") &&
        containers_is_followed(model->arguments[0].type))
        model->owner = model->arguments[0].type;
    if (!containers_is_followed(model->owner))
        return model_bytes(model);
    const Container container = open_container(model, model->self, model->owner);
    if (model->is_constructor) {
        model_constructor(model);
        model_return(model, model_unknown());
    } else if (!(is_one_of(model->owner, maps) && model_map_member(&container)) && !model_access(&container)) {
        model_change(&container);
    }
    return true;
}
