/* Sends each expression to the step that knows its form. */
#include "frontend/lower/body.h"

static const Node *selected_association(Body *body, const Node *selection) {
    uint32_t index = 0;
    uint32_t count = 0;
    node_generic_choice(selection, &index, &count);
    Nodes children = children_of(body, selection);
    return index < count && count <= children.count ? children.items[children.count - count + index] : NULL;
}

static const Node *chosen_expression(Body *body, const Node *choice) {
    Nodes children = children_of(body, choice);
    int64_t condition = 0;
    return evaluate_constant(body->unit, children.items[0], &condition) ? children.items[condition ? 1 : 2] : NULL;
}

/* Braces around a scalar, a reference's object, or an object of the list's own type. */
static const Node *sole_element(Body *body, const Node *list) {
    Nodes elements = node_initializer_list(body->unit->clang, list).elements;
    if (elements.count != 1 || !elements.items[0])
        return NULL;
    Type *type = type_of_node(body, list);
    bool is_same = node_is_glvalue(list) || type == type_of_node(body, elements.items[0]);
    return is_same || (!type_is_aggregate(type) && type->ir.kind != IR_TYPE_VOID) ? elements.items[0] : NULL;
}

static const Node *wrapped_by(Body *body, const Node *node) {
    switch (node_class(node)) {
    case NODE_ParenExpr:
    case NODE_SubstNonTypeTemplateParmExpr:
        return last_child(body, node);
    case NODE_ExprWithCleanups:
    case NODE_ConstantExpr:
    case NODE_OpaqueValueExpr:
    case NODE_CXXRewrittenBinaryOperator:
        return node_operand(node);
    case NODE_CXXBindTemporaryExpr:
        return first_child(body, node);
    case NODE_CXXDefaultArgExpr:
        return node_of(clang_Cursor_getVarDeclInitializer(node_declaration(body->unit->clang, node)));
    case NODE_GenericSelectionExpr:
        return selected_association(body, node);
    case NODE_ChooseExpr:
        return chosen_expression(body, node);
    case NODE_InitListExpr:
        return sole_element(body, node);
    case NODE_ParenListExpr: {
        Nodes children = children_of(body, node);
        return children.count == 1 ? children.items[0] : NULL;
    }
    case NODE_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(node_cursor(body->unit->clang, node)) == CXUnaryOperator_Extension
                   ? first_child(body, node)
                   : NULL;
    default:
        break;
    }
    if (!node_is_cast(node))
        return NULL;
    CastKind kind = node_cast_kind(node);
    bool changes_nothing = kind == CAST_NoOp || kind == CAST_ConstructorConversion ||
                           kind == CAST_UserDefinedConversion || kind == CAST_NonAtomicToAtomic ||
                           kind == CAST_AtomicToNonAtomic;
    return changes_nothing ? node_operand(node) : NULL;
}

const Node *skip_wrappers(Body *body, const Node *expression) {
    while (expression != body->shared.node) {
        const Node *inner = wrapped_by(body, expression);
        if (!inner)
            break;
        expression = inner;
    }
    return expression;
}

const Node *skip_implicit(Body *body, const Node *expression) {
    for (;;) {
        expression = skip_wrappers(body, expression);
        if (node_class(expression) == NODE_ImplicitCastExpr)
            expression = node_operand(expression);
        else if (node_class(expression) == NODE_MaterializeTemporaryExpr)
            expression = first_child(body, expression);
        else
            return expression;
    }
}

bool builds_object(Body *body, const Node *expression) {
    return !node_is_glvalue(expression) && type_is_aggregate(type_of_node(body, expression));
}

IrOperand materialize(Body *body, const Node *expression, bool is_extended) {
    Type *type = type_of_node(body, expression);
    if (is_extended && body->static_owner) {
        IrOperand address = {IR_GLOBAL, (int64_t)global_new_temporary(body->unit, body->static_owner, type)->ir.key};
        initialize(body, expression, address, type);
        return address;
    }
    IrOperand address = new_temporary(body, expression, type);
    initialize(body, expression, address, type);
    push_temporary(body, expression, address, type, is_extended);
    return address;
}

static IrOperand string_literal(Body *body, const Node *literal) {
    enum { LENGTH_BITS = 16 };
    CXString spelling = clang_getCursorSpelling(node_cursor(body->unit->clang, literal));
    uint64_t hash = key_of_text(0, clang_getCString(spelling));
    clang_disposeString(spelling);
    int64_t length = CLAMP(type_of_node(body, literal)->ir.count - 1, 0, UINT16_MAX);
    return (IrOperand){IR_STRING, (int64_t)((hash << LENGTH_BITS) | (uint64_t)length)};
}

static Value lower_constant(Body *body, const Node *expression) {
    int64_t number = 0;
    return scalar_value(evaluate_constant(body->unit, expression, &number) ? ir_constant(number) : UNKNOWN);
}

Value lower_opaque(Body *body, const Node *expression) {
    Nodes children = children_of(body, expression);
    for (uint32_t i = 0; i < children.count; i++) {
        const Node *child = children.items[i];
        if (!node_is_expression(child)) {
            lower_statement(body, child);
            continue;
        }
        IrOperand operand = evaluate(body, child).operand;
        if (node_is_glvalue(child) || type_of_node(body, child)->ir.kind != IR_TYPE_INTEGER)
            emit_escape(body, expression, operand);
    }
    return (Value){UNKNOWN, node_is_expression(expression) && node_is_glvalue(expression)};
}

/* The forms that stand for something which the IR does not follow, and that evaluate nothing. */
static bool is_inert(NodeClass form) {
    switch (form) {
    case NODE_AddrLabelExpr:
    case NODE_ArrayInitIndexExpr:
    case NODE_CXXTypeidExpr:
    case NODE_CXXUuidofExpr:
    case NODE_DependentScopeDeclRefExpr:
    case NODE_FixedPointLiteral:
    case NODE_FunctionParmPackExpr:
    case NODE_ImaginaryLiteral:
    case NODE_NoInitExpr:
    case NODE_SubstNonTypeTemplateParmPackExpr:
    case NODE_UnresolvedLookupExpr:
        return true;
    default:
        return false;
    }
}

/* The forms that are known, yet have no better lowering than lower_opaque. */
static bool is_opaque(NodeClass form) {
    switch (form) {
    case NODE_AtomicExpr:
    case NODE_CoawaitExpr:
    case NODE_ConvertVectorExpr:
    case NODE_CoyieldExpr:
    case NODE_CXXDependentScopeMemberExpr:
    case NODE_CXXFoldExpr:
    case NODE_CXXUnresolvedConstructExpr:
    case NODE_DependentCoawaitExpr:
    case NODE_DesignatedInitExpr:
    case NODE_ExtVectorElementExpr:
    case NODE_PackExpansionExpr:
    case NODE_PackIndexingExpr:
    case NODE_ParenListExpr:
    case NODE_ShuffleVectorExpr:
    case NODE_UnresolvedMemberExpr:
    case NODE_VAArgExpr:
        return true;
    default:
        return false;
    }
}

Value evaluate_form(Body *body, const Node *expression) {
    switch (node_class(expression)) {
    case NODE_ArrayTypeTraitExpr:
    case NODE_CharacterLiteral:
    case NODE_ConceptSpecializationExpr:
    case NODE_CXXBoolLiteralExpr:
    case NODE_CXXNoexceptExpr:
    case NODE_EmbedExpr:
    case NODE_ExpressionTraitExpr:
    case NODE_FloatingLiteral:
    case NODE_IntegerLiteral:
    case NODE_OffsetOfExpr:
    case NODE_RequiresExpr:
    case NODE_SizeOfPackExpr:
    case NODE_SourceLocExpr:
    case NODE_TypeTraitExpr:
    case NODE_UnaryExprOrTypeTraitExpr:
        return lower_constant(body, expression);
    case NODE_CXXNullPtrLiteralExpr:
    case NODE_CXXScalarValueInitExpr:
    case NODE_GNUNullExpr:
    case NODE_ImplicitValueInitExpr:
        return scalar_value(ir_constant(0));
    case NODE_InitListExpr:
        return children_of(body, expression).count ? lower_opaque(body, expression) : scalar_value(ir_constant(0));
    case NODE_StringLiteral:
        return address_value(string_literal(body, expression));
    case NODE_PredefinedExpr: {
        const Node *name = first_child(body, expression);
        return address_value(name ? string_literal(body, name) : UNKNOWN);
    }
    case NODE_DeclRefExpr:
        return lower_variable_use(body, expression);
    case NODE_MemberExpr:
        return lower_member(body, expression);
    case NODE_CXXThisExpr:
        return scalar_value(lower_this(body));
    case NODE_UnaryOperator:
        return lower_unary(body, expression);
    case NODE_BinaryOperator:
    case NODE_CompoundAssignOperator:
        return lower_binary(body, expression);
    case NODE_ArraySubscriptExpr:
        return lower_subscript(body, expression);
    case NODE_ConditionalOperator:
    case NODE_BinaryConditionalOperator:
        return lower_conditional(body, expression, NULL);
    case NODE_CallExpr:
    case NODE_CUDAKernelCallExpr:
    case NODE_CXXMemberCallExpr:
    case NODE_CXXOperatorCallExpr:
    case NODE_UserDefinedLiteral:
        return lower_call(body, expression, NULL);
    case NODE_CXXNewExpr:
        return lower_new(body, expression);
    case NODE_CXXDeleteExpr:
        return lower_delete(body, expression);
    case NODE_CXXThrowExpr:
        lower_throw(body, expression);
        return scalar_value(UNKNOWN);
    case NODE_StmtExpr:
        return lower_statement_expression(body, expression, NULL);
    case NODE_MaterializeTemporaryExpr:
        return address_value(materialize(body, first_child(body, expression), node_is_lifetime_extended(expression)));
    case NODE_CompoundLiteralExpr:
        return address_value(materialize(body, last_child(body, expression), body->static_owner != NULL));
    default:
        break;
    }
    if (node_is_cast(expression))
        return lower_cast(body, expression);
    if (is_inert(node_class(expression)))
        return (Value){UNKNOWN, node_is_glvalue(expression)};
    body->unit->unknown_forms += !is_opaque(node_class(expression));
    return lower_opaque(body, expression);
}

/* C's structure values need no copy unless they are passed on, and a pattern's `*this` is no value at all. */
static bool reads_existing_object(Body *body, const Node *expression) {
    return node_class(expression) == NODE_UnaryOperator ||
           binary_operator(body, expression) == CXBinaryOperator_Assign ||
           (node_is_cast(expression) && node_cast_kind(expression) == CAST_LValueToRValue);
}

Value evaluate(Body *body, const Node *expression) {
    expression = skip_wrappers(body, expression);
    if (expression == body->shared.node)
        return body->shared.value;
    if (!descend(body, expression))
        return scalar_value(UNKNOWN);
    bool builds = builds_object(body, expression) && !reads_existing_object(body, expression);
    Value value = builds ? address_value(materialize(body, expression, false)) : evaluate_form(body, expression);
    body->depth--;
    return value;
}

IrOperand lower_value(Body *body, const Node *expression) {
    expression = skip_wrappers(body, expression);
    Value value = evaluate(body, expression);
    if (!value.is_address)
        return value.operand;
    Type *type = type_of_node(body, expression);
    if (type_is_aggregate(type) || type->ir.kind == IR_TYPE_FUNCTION || type->ir.kind == IR_TYPE_VOID)
        return value.operand;
    return emit_load(body, value.operand, type);
}

IrOperand lower_address(Body *body, const Node *expression) {
    Value value = evaluate(body, expression);
    if (value.is_address || value.operand.kind == IR_UNKNOWN)
        return value.operand;
    Type *type = type_of_node(body, expression);
    IrOperand address = new_temporary(body, expression, type);
    emit_store(body, expression, address, value.operand, type);
    return address;
}
