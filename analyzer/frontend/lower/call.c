/* Calls of functions, methods, constructors and destructors. */
#include "frontend/lower/body.h"

/* What a call calls, and on which object. */
typedef struct {
    Function *function;  /* NULL if indirect */
    const Node *pointer; /* of an indirect call */
    const Node *object;  /* NULL if there is none, or if it is the implicit `this` of a pattern */
    uint32_t first_argument;
    bool is_virtual;
} Callee;

static uint32_t argument_count(Body *body, const Node *call) {
    return (uint32_t)MAX(clang_Cursor_getNumArguments(node_cursor(body->unit->clang, call)), 0);
}

const Node *call_argument(Body *body, const Node *call, uint32_t index) {
    return node_of(clang_Cursor_getArgument(node_cursor(body->unit->clang, call), index));
}

IrOperand lower_argument(Body *body, const Node *argument) {
    if (builds_object(body, argument))
        return materialize(body, argument, false);
    return node_is_glvalue(argument) ? lower_address(body, argument) : lower_value(body, argument);
}

static Type *pointee_or_self(Type *type) {
    return type->ir.kind == IR_TYPE_POINTER ? type->element : type;
}

/* ---- Finding the callee ---- */

static const Node *callee_expression(Body *body, const Node *call) {
    if (node_class(call) != NODE_CXXOperatorCallExpr)
        return skip_implicit(body, first_child(body, call));
    /* libclang visits an operator between its first and second operands. */
    return skip_implicit(body, children_of(body, call).items[1]);
}

/* In a pattern, a name may still stand for several functions. It is taken if only one has that many parameters. */
static Function *sole_candidate(Body *body, const Node *name, uint32_t count) {
    CXCursor overloads = referenced_by(body, name);
    Function *found = NULL;
    for (unsigned i = 0; i < clang_getNumOverloadedDecls(overloads); i++) {
        CXCursor candidate = clang_getOverloadedDecl(overloads, i);
        /* A using declaration, as for std::free, leads on to the function. */
        if (!cursor_is_function(candidate))
            candidate = clang_getCursorDefinition(candidate);
        if (!cursor_is_function(candidate))
            return NULL;
        Function *function = function_of(body->unit, candidate);
        if (function->parameter_count != count || function == found)
            continue;
        if (found)
            return NULL;
        found = function;
    }
    return found;
}

static Function *named_function(Body *body, const Node *call, const Node *name) {
    switch (node_class(name)) {
    case NODE_DeclRefExpr:
    case NODE_MemberExpr: {
        CXCursor declaration = referenced_by(body, name);
        return cursor_is_function(declaration) ? function_of(body->unit, declaration) : NULL;
    }
    case NODE_UnresolvedLookupExpr:
    case NODE_UnresolvedMemberExpr:
        return node_class(call) == NODE_CallExpr ? sole_candidate(body, name, argument_count(body, call)) : NULL;
    default:
        return NULL;
    }
}

Function *direct_callee(Body *body, const Node *call) {
    return named_function(body, call, callee_expression(body, call));
}

static bool is_base_conversion(const Node *node) {
    return node_class(node) == NODE_ImplicitCastExpr &&
           (node_cast_kind(node) == CAST_DerivedToBase || node_cast_kind(node) == CAST_UncheckedDerivedToBase);
}

/* std::shared_ptr inherits reset() from a base that only one implementation has. */
static void name_by_object(Body *body, Callee *callee) {
    const Node *conversion = skip_wrappers(body, callee->object);
    if (!is_base_conversion(conversion))
        return;
    Type *type = pointee_or_self(type_of_node(body, node_operand(conversion)));
    if (type->ir.flags & IR_TYPE_LIBRARY) {
        callee->object = node_operand(conversion);
        callee->function = function_with_owner(body->unit, callee->function, type);
    }
}

static Callee find_callee(Body *body, const Node *call, const Node *name) {
    Callee callee = {.function = named_function(body, call, name)};
    enum CXBinaryOperatorKind kind = binary_operator(body, name);
    if (kind == CXBinaryOperator_PtrMemD || kind == CXBinaryOperator_PtrMemI) {
        Nodes sides = children_of(body, name);
        return (Callee){.object = sides.items[0], .pointer = sides.items[1]};
    }
    if (!callee.function) {
        callee.pointer = node_class(call) == NODE_CXXOperatorCallExpr ? name : first_child(body, call);
        return callee;
    }
    if (node_class(name) == NODE_MemberExpr) {
        callee.object = node_operand(name);
        callee.is_virtual = clang_Cursor_isDynamicCall(node_cursor(body->unit->clang, name));
    } else if (node_class(name) == NODE_UnresolvedMemberExpr) {
        callee.object = first_child(body, name);
    } else if (node_class(call) == NODE_CXXOperatorCallExpr && callee.function->owner &&
               ((callee.function->ir.flags & IR_FUNCTION_METHOD) ||
                clang_CXXMethod_isStatic(callee.function->declaration))) {
        callee.object = call_argument(body, call, callee.first_argument++);
        callee.is_virtual = callee.function->ir.flags & IR_FUNCTION_VIRTUAL;
    }
    if (callee.object && callee.function->is_library && (callee.function->ir.flags & IR_FUNCTION_METHOD))
        name_by_object(body, &callee);
    return callee;
}

/* ---- Arguments ---- */

/* A pattern's arguments are not yet converted to their parameters' types. */
static IrOperand lower_unconverted(Body *body, const Node *argument, const Function *callee, uint32_t index) {
    if (index >= callee->parameter_count || node_class(argument) == NODE_PackExpansionExpr)
        return lower_value(body, argument);
    const Type *parameter = callee->parameters[index];
    bool is_record =
        pointee_or_self(callee->parameters[index])->ir.kind == IR_TYPE_RECORD && parameter->ir.kind != IR_TYPE_POINTER;
    if (is_record && !type_is_aggregate(type_of_node(body, argument))) {
        emit_escape(body, argument, lower_value(body, argument));
        return UNKNOWN;
    }
    return type_is_reference(parameter) ? lower_address(body, argument) : lower_value(body, argument);
}

/* Leaves `reserved` operands at the front for the caller. */
static Operands lower_arguments(Body *body, const Node *call, const Callee *callee, uint32_t reserved) {
    uint32_t count = argument_count(body, call);
    Operands operands = {ARENA_NEW(body->arena, IrOperand, reserved + count + 1), reserved};
    bool is_resolved = !node_is_dependent(call) || type_of_node(body, call)->ir.kind != IR_TYPE_DEPENDENT;
    for (uint32_t i = callee->first_argument; i < count; i++) {
        const Node *argument = call_argument(body, call, i);
        operands.items[operands.count++] =
            is_resolved || !callee->function
                ? lower_argument(body, argument)
                : lower_unconverted(body, argument, callee->function, i - callee->first_argument);
    }
    return operands;
}

/* ---- Special members ---- */

/* Whether IR_COPY stands for the constructor or operator, and which kind. */
static bool is_plain_copy(const Function *function, IrCopyKind *kind) {
    CXCursor method = function->declaration;
    if (!function->owner || function->origin != ORIGIN_DECLARED ||
        (!function->is_library && method_is_user_provided(method)))
        return false;
    if (clang_CXXConstructor_isCopyConstructor(method))
        *kind = IR_COPY_CONSTRUCT;
    else if (clang_CXXConstructor_isMoveConstructor(method))
        *kind = IR_MOVE_CONSTRUCT;
    else if (clang_CXXMethod_isCopyAssignmentOperator(method))
        *kind = IR_COPY_ASSIGN;
    else if (clang_CXXMethod_isMoveAssignmentOperator(method))
        *kind = IR_MOVE_ASSIGN;
    else
        return false;
    if (function->traits.is_trivial)
        *kind = IR_COPY_BYTES;
    return true;
}

static void lower_destructor_call(Body *body, const Node *call, const Node *object, bool is_virtual, Type *type) {
    IrOperand address = lower_value(body, object);
    IrInstruction destroy = instruction_at(body, IR_DESTROY, call, type);
    destroy.flags |= IR_EXPLICIT | (is_virtual ? IR_VIRTUAL : 0);
    EMIT(body, destroy, address);
}

static void lower_pseudo_destructor_call(Body *body, const Node *call, const Node *name) {
    const Node *object = first_child(body, name);
    Type *type = type_of_node(body, object);
    /* `p->~T()` takes a pointer's value; `x.~T()` names the object. */
    bool is_arrow = type->ir.kind == IR_TYPE_POINTER && (!node_is_glvalue(object) || node_is_dependent(object));
    IrInstruction destroy = instruction_at(body, IR_DESTROY, call, is_arrow ? type->element : type);
    destroy.flags |= IR_EXPLICIT;
    EMIT(body, destroy, is_arrow ? lower_value(body, object) : lower_address(body, object));
}

Operands lower_constructor_arguments(Body *body, const Node *construction) {
    return lower_arguments(body, construction, &(Callee){0}, 1);
}

void construct(Body *body, const Node *construction, Operands operands, IrOperand object, uint16_t flags) {
    Function *constructor = function_of(body->unit, node_declaration(body->unit->clang, construction));
    Construction form = node_construction(construction);
    IrCopyKind kind = IR_COPY_BYTES;
    operands.items[0] = object;
    if (form.zeroes_first)
        emit_zero(body, construction, object, constructor->owner);
    if (is_plain_copy(constructor, &kind)) {
        IrInstruction copy = instruction_at(body, IR_COPY, construction, constructor->owner);
        copy.variant = kind;
        copy.flags |= flags;
        if (kind != IR_COPY_BYTES)
            allow_unwinding(body, &copy);
        emit(body, copy, operands.items, 2);
    } else if (!constructor->traits.is_trivial) {
        IrInstruction call = instruction_at(body, IR_CALL, construction, NULL);
        call.flags |= flags;
        if (form.builds_base)
            constructor = function_without_virtual_bases(body->unit, constructor);
        emit_call(body, call, constructor, operands.items, operands.count);
    }
}

/* ---- Calls ---- */

/* A fix needs to know what the argument of `free(p)` pointed to before it became a void *. */
static IrKey written_pointee(Body *body, const Node *call, const Function *callee) {
    if (!callee || callee->parameter_count != 1 || argument_count(body, call) != 1 ||
        pointee_or_self(callee->parameters[0])->ir.kind != IR_TYPE_VOID)
        return 0;
    const Node *argument = call_argument(body, call, 0);
    while (node_class(argument) == NODE_ImplicitCastExpr)
        argument = node_operand(argument);
    const Type *type = type_of_node(body, argument);
    return type->ir.kind == IR_TYPE_POINTER ? type_key(body->unit, type->element) : 0;
}

static bool is_lambda_conversion(const Function *function) {
    return function->declaration.kind == CXCursor_ConversionFunction && function->owner->traits.is_closure;
}

static Value lower_plain_call(Body *body, const Node *call, const Callee *callee, const IrOperand *target) {
    Function *function = callee->function;
    bool takes_object = function ? function->ir.flags & IR_FUNCTION_METHOD : callee->object != NULL;
    IrOperand object = callee->object ? lower_value(body, callee->object) : lower_this(body);
    IrOperand pointer = function ? UNKNOWN : lower_value(body, callee->pointer);
    Operands operands = lower_arguments(body, call, callee, !function + takes_object);
    if (!function)
        operands.items[0] = pointer;
    if (takes_object)
        operands.items[!function] = object;

    IrCopyKind kind = IR_COPY_BYTES;
    if (function && operands.count == 2 && is_plain_copy(function, &kind)) {
        emit_copy(body, call, kind, object, operands.items[1], function->owner);
        return address_value(object);
    }
    Type *type = type_of_node(body, call);
    bool gives_address = function ? type_is_reference(function->result) : node_is_glvalue(call);
    if (function && type->ir.kind == IR_TYPE_DEPENDENT && function->result->ir.kind == IR_TYPE_RECORD)
        target = ARENA_NEW(body->arena, IrOperand, 1);
    if (function)
        type = function->result;
    IrInstruction instruction =
        instruction_at(body, IR_CALL, call, !function && gives_address ? type_pointer_to(body->unit, type) : type);
    instruction.flags |= (callee->is_virtual ? IR_VIRTUAL : 0) | (target ? IR_RESULT_ADDRESS : 0);
    instruction.amount = (int64_t)written_pointee(body, call, function);
    if (target)
        operands.items[operands.count++] = *target;
    IrOperand result = emit_call(body, instruction, function, operands.items, operands.count);
    return target ? address_value(*target) : (Value){result, gives_address};
}

Value lower_call(Body *body, const Node *call, const IrOperand *target) {
    const Node *name = callee_expression(body, call);
    if (node_class(name) == NODE_CXXPseudoDestructorExpr) {
        lower_pseudo_destructor_call(body, call, name);
        return scalar_value(UNKNOWN);
    }
    Callee callee = find_callee(body, call, name);
    Function *function = callee.function;
    if (!function)
        return node_is_dependent(name) && type_of_node(body, name)->ir.kind != IR_TYPE_POINTER
                   ? lower_opaque(body, call)
                   : lower_plain_call(body, call, &callee, target);
    body->has_error |= clang_isInvalidDeclaration(function->declaration) != 0;
    Value result = scalar_value(UNKNOWN);
    if (!target && lower_intrinsic(body, call, function, &result))
        return result;
    if ((function->ir.flags & IR_FUNCTION_DESTRUCTOR) && callee.object) {
        lower_destructor_call(body, call, callee.object, callee.is_virtual, function->owner);
        return result;
    }
    if (is_lambda_conversion(function)) {
        evaluate(body, callee.object);
        return scalar_value(lambda_thunk(body, function->owner, function->result));
    }
    if (function->is_library && (function->ir.flags & IR_FUNCTION_PATTERN))
        return lower_opaque(body, call);
    return lower_plain_call(body, call, &callee, target);
}
