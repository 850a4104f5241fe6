/* Initialization. An expression that makes a record or an array builds it straight where it will live. */
#include "frontend/lower/body.h"

enum {
    MAX_UNROLLED_ELEMENTS = 4,
    /* A longer table of numbers guards nothing that the engine could follow. */
    MAX_LISTED_NUMBERS = 16,
};

/* ---- Arrays ---- */

/* The same initialization for a run of elements. */
typedef struct {
    const Node *initializer; /* NULL for the default constructor */
    IrOperand target;
    Type *element;
    int64_t first, end;
} Repetition;

static void initialize_element(Body *body, const Repetition *repetition, IrOperand index) {
    IrOperand address = emit_offset(body, repetition->target, index, type_size(repetition->element));
    Cleanup *outer = body->cleanups;
    if (repetition->initializer)
        initialize(body, repetition->initializer, address, repetition->element);
    else
        initialize_by_default(body, address, repetition->element);
    pop_cleanups(body, outer, NULL);
}

static void repeat(Body *body, const Repetition *repetition) {
    if (repetition->end - repetition->first <= MAX_UNROLLED_ELEMENTS && repetition->element->ir.kind != IR_TYPE_ARRAY) {
        for (int64_t i = repetition->first; i < repetition->end; i++)
            initialize_element(body, repetition, ir_constant(i));
        return;
    }
    IrOperand index = ir_new_register(body->builder);
    uint32_t round = ir_new_block(body->builder);
    uint32_t after = ir_new_block(body->builder);
    emit_move(body, index, ir_constant(repetition->first));
    continue_in(body, round);
    initialize_element(body, repetition, index);
    emit_move(body, index, emit_binary(body, IR_ADD, index, ir_constant(1)));
    branch_on(body, (IrRange){0}, emit_binary(body, IR_LESS, index, ir_constant(repetition->end)), round, after);
    ir_enter_block(body->builder, after);
}

/* ---- Lists ---- */

static bool holds_only_numbers(Unit *unit, Type *type) {
    type = type_innermost(type);
    if (type->ir.kind != IR_TYPE_RECORD)
        return type->ir.kind == IR_TYPE_INTEGER || type->ir.kind == IR_TYPE_OTHER;
    if (type->ir.flags & (IR_TYPE_LIBRARY | IR_TYPE_NONTRIVIAL_DESTRUCTOR))
        return false;
    record_find_members(unit, type);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (!holds_only_numbers(unit, type->fields[i].type))
            return false;
    return type->base_count == 0;
}

/* The list's object starts out as zeroes, so these need no store. */
static bool stays_zero(const Node *element) {
    return !element || node_class(element) == NODE_ImplicitValueInitExpr || node_class(element) == NODE_NoInitExpr;
}

static void fill(Body *body, const Node *element, IrOperand target, Type *type);

static void fill_array(Body *body, const Node *list, InitializerList parts, IrOperand target, Type *type) {
    if (parts.elements.count > MAX_LISTED_NUMBERS && body->static_owner && holds_only_numbers(body->unit, type)) {
        emit_copy(body, list, IR_COPY_BYTES, target, UNKNOWN, type);
        return;
    }
    for (uint32_t i = 0; i < parts.elements.count; i++)
        if (!stays_zero(parts.elements.items[i]))
            fill(body, parts.elements.items[i], emit_offset(body, target, ir_constant(i), type_size(type->element)),
                 type->element);
    if (!stays_zero(parts.filler))
        repeat(body, &(Repetition){parts.filler, target, type->element, parts.elements.count, type->ir.count});
}

static void fill_field(Body *body, const Node *element, IrOperand object, Field *field) {
    if (stays_zero(element))
        return;
    IrOperand outer = body->initialized_object;
    if (node_class(element) == NODE_CXXDefaultInitExpr)
        body->initialized_object = object;
    fill(body, element, emit_field(body, object, field), field->type);
    body->initialized_object = outer;
}

static bool is_padding(const Field *field) {
    if (!field->is_bit_field)
        return false;
    CXString name = clang_getCursorSpelling(field->declaration);
    bool is_unnamed = !*clang_getCString(name);
    clang_disposeString(name);
    return is_unnamed;
}

static void fill_record(Body *body, InitializerList parts, IrOperand target, Type *type) {
    const Node *const *element = parts.elements.items;
    const Node *const *end = element + parts.elements.count;
    record_find_members(body->unit, type);
    if (type->ir.flags & IR_TYPE_UNION) {
        Field *field = field_of(body->unit, parts.union_field);
        if (field && element < end)
            fill_field(body, *element, target, field);
        return;
    }
    for (const Base *base = type->bases; base < type->bases + type->base_count && element < end; base++, element++)
        if (!stays_zero(*element))
            fill(body, *element, emit_base(body, target, type, base->type), base->type);
    for (Field *field = type->fields; field < type->fields + type->field_count && element < end; field++)
        if (!is_padding(field))
            fill_field(body, *element++, target, field);
}

static bool is_list(const Node *node) {
    return node_class(node) == NODE_InitListExpr || node_class(node) == NODE_CXXParenListInitExpr;
}

/* Like `initialize`, for an object that is all zeroes already. */
static void fill(Body *body, const Node *element, IrOperand target, Type *type) {
    const Node *list = skip_wrappers(body, element);
    if (!is_list(list) || !builds_object(body, list) || !type_is_aggregate(type)) {
        initialize(body, element, target, type);
        return;
    }
    if (!descend(body, list))
        return;
    InitializerList parts = node_initializer_list(body->unit->clang, list);
    if (type->ir.kind == IR_TYPE_ARRAY)
        fill_array(body, list, parts, target, type);
    else
        fill_record(body, parts, target, type);
    body->depth--;
}

/* ---- Objects ---- */

static void build_std_list(Body *body, const Node *list, IrOperand target) {
    const Node *array = first_child(body, list);
    Type *array_type = type_of_node(body, array);
    Type *type = type_of_node(body, list);
    IrOperand elements = lower_address(body, array);
    record_find_members(body->unit, type);
    if (type->field_count != 2)
        return;
    emit_store(body, list, emit_field(body, target, &type->fields[0]), elements, type->fields[0].type);
    emit_store(body, list, emit_field(body, target, &type->fields[1]), ir_constant(array_type->ir.count),
               type->fields[1].type);
}

/* An inheriting constructor hands its own parameters to the base's. */
static void call_inherited_constructor(Body *body, const Node *call, IrOperand target) {
    const Function *own = body->function;
    Function *inherited = function_of(body->unit, node_declaration(body->unit->clang, call));
    IrOperand *operands = ARENA_NEW(body->arena, IrOperand, own->parameter_count + 1);
    operands[0] = target;
    for (uint32_t i = 1; i <= own->parameter_count; i++)
        operands[i] = ir_register(i);
    emit_call(body, instruction_at(body, IR_CALL, call, NULL), function_without_virtual_bases(body->unit, inherited),
              operands, own->parameter_count + 1);
}

static void build_by_constructor(Body *body, const Node *construction, IrOperand target, Type *type) {
    if (type->ir.kind == IR_TYPE_ARRAY) {
        if (node_construction(construction).zeroes_first)
            emit_zero(body, construction, target, type);
        if (!function_traits(node_declaration(body->unit->clang, construction)).is_trivial)
            repeat(body, &(Repetition){construction, target, type->element, 0, type->ir.count});
        return;
    }
    if (node_construction(construction).is_elidable) {
        const Node *temporary = skip_wrappers(body, call_argument(body, construction, 0));
        if (node_class(temporary) == NODE_MaterializeTemporaryExpr) {
            initialize(body, first_child(body, temporary), target, type);
            return;
        }
    }
    construct(body, construction, lower_constructor_arguments(body, construction), target, 0);
}

/* Returns false if the expression has no way to build in place. */
static bool build_in_place(Body *body, const Node *expression, IrOperand target, Type *type) {
    switch (node_class(expression)) {
    case NODE_CXXConstructExpr:
    case NODE_CXXTemporaryObjectExpr:
        build_by_constructor(body, expression, target, type);
        return true;
    case NODE_InitListExpr:
    case NODE_CXXParenListInitExpr:
        emit_zero(body, expression, target, type);
        fill(body, expression, target, type);
        return true;
    case NODE_ImplicitValueInitExpr:
    case NODE_CXXScalarValueInitExpr:
        emit_zero(body, expression, target, type);
        return true;
    case NODE_CallExpr:
    case NODE_CXXMemberCallExpr:
    case NODE_CXXOperatorCallExpr:
    case NODE_UserDefinedLiteral:
        lower_call(body, expression, &target);
        return true;
    case NODE_ConditionalOperator:
    case NODE_BinaryConditionalOperator:
        lower_conditional(body, expression, &target);
        return true;
    case NODE_StmtExpr:
        lower_statement_expression(body, expression, &target);
        return true;
    case NODE_LambdaExpr:
        lower_lambda(body, expression, target);
        return true;
    case NODE_CXXStdInitializerListExpr:
        build_std_list(body, expression, target);
        return true;
    case NODE_CXXInheritedCtorInitExpr:
        call_inherited_constructor(body, expression, target);
        return true;
    case NODE_CompoundLiteralExpr:
        initialize(body, last_child(body, expression), target, type);
        return true;
    case NODE_ArrayInitLoopExpr: {
        bool is_trivial = !type_needs_destructor(type);
        IrOperand source = lower_address(body, first_child(body, expression));
        emit_copy(body, expression, is_trivial ? IR_COPY_BYTES : IR_COPY_CONSTRUCT, target, source, type);
        return true;
    }
    case NODE_DesignatedInitUpdateExpr: {
        Nodes parts = children_of(body, expression);
        initialize(body, parts.items[0], target, type);
        fill(body, parts.items[1], target, type);
        return true;
    }
    default:
        break;
    }
    if (node_is_cast(expression) && node_cast_kind(expression) == CAST_ToUnion) {
        initialize(body, node_operand(expression), target, type_of_node(body, node_operand(expression)));
        return true;
    }
    if (binary_operator(body, expression) != CXBinaryOperator_Comma)
        return false;
    Nodes sides = children_of(body, expression);
    evaluate(body, sides.items[0]);
    initialize(body, sides.items[1], target, type);
    return true;
}

static void initialize_aggregate(Body *body, const Node *expression, IrOperand target, Type *type) {
    bool is_shared = expression == body->shared.node;
    if (!is_shared && builds_object(body, expression) && build_in_place(body, expression, target, type))
        return;
    Value source = is_shared ? body->shared.value : evaluate_form(body, expression);
    /* Only in a pattern can the types differ, and then some unknown constructor runs. */
    if (type_is_dependent(type->clang) || !type_is_aggregate(type_of_node(body, expression))) {
        emit_escape(body, expression, source.operand);
        source.operand = UNKNOWN;
    }
    emit_copy(body, expression, IR_COPY_BYTES, target, source.operand, type);
}

static const Node *default_member_initializer(Body *body, CXCursor field) {
    Cursors children = cursor_children(body->unit, body->arena, field);
    return children.count && field_has_initializer(field) ? node_of(children.items[children.count - 1]) : NULL;
}

void initialize(Body *body, const Node *initializer, IrOperand target, Type *type) {
    if (node_class(initializer) == NODE_CXXDefaultInitExpr)
        initializer = default_member_initializer(body, node_declaration(body->unit->clang, initializer));
    if (!initializer || !descend(body, initializer))
        return;
    if (type_is_aggregate(type))
        initialize_aggregate(body, skip_wrappers(body, initializer), target, type);
    else if (type_is_reference(type))
        emit_store(body, initializer, target, lower_address(body, initializer), type);
    else
        emit_store(body, initializer, target, lower_value(body, initializer), type);
    body->depth--;
}

static void initialize_members_by_default(Body *body, IrOperand target, Type *record) {
    record_find_members(body->unit, record);
    for (const Base *base = record->bases; base < record->bases + record->base_count; base++)
        initialize_by_default(body, emit_base(body, target, record, base->type), base->type);
    for (Field *field = record->fields; field < record->fields + record->field_count; field++) {
        const Node *initializer = default_member_initializer(body, field->declaration);
        IrOperand address = emit_field(body, target, field);
        Cleanup *outer = body->cleanups;
        if (initializer)
            initialize(body, initializer, address, field->type);
        else if (field->type->ir.kind == IR_TYPE_RECORD && clang_Cursor_isAnonymousRecordDecl(field->type->declaration))
            initialize_members_by_default(body, address, field->type);
        else if (!(record->ir.flags & IR_TYPE_UNION))
            initialize_by_default(body, address, field->type);
        pop_cleanups(body, outer, NULL);
    }
}

void lower_default_constructor(Body *body) {
    initialize_members_by_default(body, body->self, body->function->owner);
}

void initialize_by_default(Body *body, IrOperand target, Type *type) {
    Type *record = type_innermost(type);
    if (record->ir.kind != IR_TYPE_RECORD || record->traits.has_trivial_default_constructor)
        return;
    if (record->ir.flags & IR_TYPE_LIBRARY) {
        emit_zero(body, NULL, target, type);
        return;
    }
    Function *constructor = record_default_constructor(body->unit, record);
    if (!constructor || constructor->parameter_count)
        emit_escape(body, NULL, target);
    else if (type != record)
        repeat(body, &(Repetition){NULL, target, type->element, 0, type->ir.count});
    else
        emit_call(body, instruction_at(body, IR_CALL, NULL, NULL), constructor, &target, 1);
}
