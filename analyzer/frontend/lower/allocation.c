/* New and delete expressions. */
#include "frontend/lower/body.h"

static Function *selected_operator(Body *body, CXCursor declaration) {
    return clang_Cursor_isNull(declaration) ? NULL : function_of(body->unit, declaration);
}

static bool is_library_tag(Body *body, Type *type, const char *name) {
    return type_is_library(body->unit, type_is_reference(type) ? type->element : type, name);
}

static bool takes_alignment(Body *body, const Function *function) {
    for (uint32_t i = 1; function && i < function->parameter_count; i++)
        if (is_library_tag(body, function->parameters[i], "align_val_t"))
            return true;
    return false;
}

static uint16_t form_flags(const Allocation *form) {
    return (form->is_array ? IR_ARRAY : 0) | (form->is_global ? IR_GLOBAL_SCOPE : 0);
}

/* The flags of a global operator new that the standard declares. Returns false for any other. */
static bool find_standard_form(Body *body, const Function *function, uint16_t *flags) {
    if (function->owner || (function->ir.flags & IR_FUNCTION_VARIADIC))
        return false;
    uint16_t found = 0;
    for (uint32_t i = 1; i < function->parameter_count; i++) {
        Type *type = function->parameters[i];
        if (is_library_tag(body, type, "nothrow_t"))
            found |= IR_NOTHROW;
        else if (function->parameter_count == 2 && type->ir.kind == IR_TYPE_POINTER &&
                 type->element->ir.kind == IR_TYPE_VOID)
            found |= IR_IN_PLACE;
        else if (!is_library_tag(body, type, "align_val_t"))
            return false;
    }
    *flags |= found;
    return true;
}

/* In a pattern no operator is selected yet, so the placement argument must tell. */
static bool guess_standard_form(Body *body, const Allocation *form, uint16_t *flags) {
    if (form->placement.count != 1)
        return form->placement.count == 0;
    Type *type = type_of_node(body, form->placement.items[0]);
    if (is_library_tag(body, type, "nothrow_t"))
        *flags |= IR_NOTHROW;
    else if (type->ir.kind == IR_TYPE_ARRAY ||
             (type->ir.kind == IR_TYPE_POINTER &&
              (type->element->ir.kind != IR_TYPE_RECORD || (type->element->ir.flags & IR_TYPE_LIBRARY))))
        *flags |= IR_IN_PLACE;
    else
        return false;
    return true;
}

/* The Itanium C++ ABI, 2.7: the count is stored if delete[] needs it, except by the void * form. */
static int64_t cookie_size(const Body *body, const Allocation *form, Type *type, uint16_t flags) {
    if (!form->is_array || (flags & IR_IN_PLACE) || !(type_needs_destructor(type) || form->stores_count))
        return 0;
    return MAX(body->unit->pointer_size, type_alignment(type));
}

static Operands lower_new_operands(Body *body, const Allocation *form, bool is_resolved) {
    Operands operands = {ARENA_NEW(body->arena, IrOperand, form->placement.count + 1), 1};
    operands.items[0] = form->is_array ? UNKNOWN : ir_constant(1);
    if (form->count)
        operands.items[0] = lower_value(body, form->count);
    for (uint32_t i = 0; i < form->placement.count; i++) {
        const Node *argument = form->placement.items[i];
        operands.items[operands.count++] = is_resolved ? lower_argument(body, argument) : lower_value(body, argument);
    }
    return operands;
}

static bool is_direct_construction(const Node *initializer) {
    NodeClass form = node_class(initializer);
    return (form == NODE_CXXConstructExpr || form == NODE_CXXTemporaryObjectExpr) &&
           !node_construction(initializer).is_elidable;
}

static void initialize_storage(Body *body, const Node *initializer, IrOperand storage, Type *type) {
    Cleanup *release = push_cleanup(body, (Cleanup){.kind = CLEANUP_ESCAPE, .address = storage, .only_unwinds = true});
    initialize(body, initializer, storage, type);
    release->is_cancelled = true;
    release->unwind = 0;
}

/* A constructor's arguments are evaluated before the allocation, which then stands right before the call. */
static IrOperand allocate(Body *body, IrInstruction instruction, Operands operands, const Allocation *form,
                          Type *type) {
    const Node *initializer = form->initializer ? skip_wrappers(body, form->initializer) : NULL;
    bool constructs = initializer && !form->is_array && is_direct_construction(initializer);
    Operands arguments = constructs ? lower_constructor_arguments(body, initializer) : (Operands){0};
    if (instruction.symbol)
        allow_unwinding(body, &instruction);
    IrOperand storage = emit(body, instruction, operands.items, operands.count);
    if (constructs)
        construct(body, initializer, arguments, storage, IR_INITIALIZES_NEW);
    else if (initializer && !form->is_array)
        initialize_storage(body, initializer, storage, type);
    else if (initializer && node_class(initializer) != NODE_CXXConstructExpr &&
             type_is_aggregate(type_of_node(body, initializer)) && type_of_node(body, initializer)->ir.count)
        initialize_storage(body, initializer, storage, type_of_node(body, initializer));
    else if (initializer && node_class(initializer) == NODE_InitListExpr)
        lower_opaque(body, initializer);
    return storage;
}

Value lower_new(Body *body, const Node *expression) {
    Allocation form = node_new(body->unit->clang, expression);
    Function *function = selected_operator(body, form.operator_new);
    Type *type = type_of_node(body, expression)->element;
    if (!type)
        return lower_opaque(body, expression);
    IrInstruction instruction = instruction_at(body, IR_NEW, expression, type);
    instruction.flags |= form_flags(&form) | (form.is_aligned || takes_alignment(body, function) ? IR_ALIGNED : 0);
    if (!function && !guess_standard_form(body, &form, &instruction.flags))
        return lower_opaque(body, expression);
    if (function && !find_standard_form(body, function, &instruction.flags)) {
        instruction.symbol = function_key(body->unit, function);
        /* Without exceptions, Clang does not look for an operator delete. */
        if (form.placement.count && clang_Cursor_isNull(form.operator_delete) && !body->unit->options->no_exceptions)
            instruction.flags |= IR_UNPAIRED;
    }
    instruction.amount = cookie_size(body, &form, type, instruction.flags);
    return scalar_value(allocate(body, instruction, lower_new_operands(body, &form, function != NULL), &form, type));
}

static bool is_instantiated(CXCursor declaration) {
    for (; clang_isDeclaration(declaration.kind); declaration = clang_getCursorSemanticParent(declaration))
        if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(declaration)))
            return true;
    return false;
}

/* A class that is defined further down is incomplete here. That does not hold in a template, which is instantiated
 * last, nor for a class within a class, whose methods are compiled at its end. */
static Type *deleted_type(Body *body, const Node *expression, Type *pointee) {
    if (!pointee->is_defined || (pointee->ir.flags & (IR_TYPE_LIBRARY | IR_TYPE_PATTERN)) ||
        (body->function->ir.flags & IR_FUNCTION_PATTERN))
        return pointee;
    CXCursor definition = pointee->declaration;
    CXSourceLocation here = clang_getCursorLocation(node_cursor(body->unit->clang, expression));
    bool comes_later = clang_isBeforeInTranslationUnit(here, clang_getCursorLocation(definition)) &&
                       !cursor_is_record(clang_getCursorLexicalParent(definition)) && !is_instantiated(definition) &&
                       !is_instantiated(body->function->declaration);
    return comes_later ? type_before_definition(body->unit, pointee) : pointee;
}

Value lower_delete(Body *body, const Node *expression) {
    Allocation form = node_delete(body->unit->clang, expression);
    Function *function = selected_operator(body, form.operator_delete);
    Type *pointer = type_of_node(body, form.operand);
    IrOperand operand = lower_value(body, form.operand);
    IrInstruction instruction = instruction_at(
        body, IR_DELETE, expression, pointer->element ? deleted_type(body, expression, pointer->element) : pointer);
    instruction.flags |= form_flags(&form) | (takes_alignment(body, function) ? IR_ALIGNED : 0);
    CXType pointee = clang_getPointeeType(clang_getCanonicalType(node_type(body->unit->clang, form.operand)));
    instruction.variant = clang_isConstQualifiedType(pointee) || clang_isVolatileQualifiedType(pointee);
    if (function && function->owner)
        instruction.symbol = function_key(body->unit, function);
    EMIT(body, instruction, operand);
    return scalar_value(UNKNOWN);
}
