/* Conditions become branches, so that the engine sees each test alone. */
#include "frontend/lower/body.h"

/* The expression whose being nonzero makes this one nonzero, or NULL. */
static const Node *tested_operand(Body *body, const Node *condition) {
    if (node_class(condition) == NODE_CallExpr)
        return hinted_value(body, condition);
    if (!node_is_cast(condition))
        return NULL;
    const Node *operand = node_operand(condition);
    switch (node_cast_kind(condition)) {
    case CAST_IntegralCast:
        return type_size(type_of_node(body, condition)) >= type_size(type_of_node(body, operand)) ? operand : NULL;
    case CAST_FloatingToBoolean:
    case CAST_IntegralToBoolean:
    case CAST_MemberPointerToBoolean:
    case CAST_PointerToBoolean:
        return operand;
    default:
        return NULL;
    }
}

static bool is_literal_zero(Body *body, const Node *expression) {
    while (node_is_cast(expression = skip_wrappers(body, expression)))
        expression = node_operand(expression);
    NodeClass form = node_class(expression);
    int64_t number = 1;
    return form == NODE_CXXNullPtrLiteralExpr || form == NODE_GNUNullExpr ||
           ((form == NODE_IntegerLiteral || form == NODE_CXXBoolLiteralExpr) &&
            evaluate_constant(body->unit, expression, &number) && number == 0);
}

static void branch(Body *body, const Node *condition, const Node *written, uint32_t if_true, uint32_t if_false);

static void branch_on_logical(Body *body, Nodes sides, bool is_and, uint32_t if_true, uint32_t if_false) {
    uint32_t second = ir_new_block(body->builder);
    uint32_t start = ir_current_block(body->builder);
    lower_branch(body, sides.items[0], is_and ? second : if_true, is_and ? if_false : second);
    ir_enter_block(body->builder, second);
    uint32_t before = begin_conditional(body, start);
    lower_branch(body, sides.items[1], if_true, if_false);
    end_conditional(body, before);
}

static bool branch_on_binary(Body *body, const Node *condition, const Node *written, uint32_t if_true,
                             uint32_t if_false) {
    enum CXBinaryOperatorKind kind = binary_operator(body, condition);
    bool is_logical = kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr;
    bool is_equality = kind == CXBinaryOperator_EQ || kind == CXBinaryOperator_NE;
    if (!is_logical && !is_equality)
        return false;
    Nodes sides = children_of(body, condition);
    if (is_logical) {
        branch_on_logical(body, sides, kind == CXBinaryOperator_LAnd, if_true, if_false);
        return true;
    }
    bool zero_is_right = is_literal_zero(body, sides.items[1]);
    if (!zero_is_right && !is_literal_zero(body, sides.items[0]))
        return false;
    bool negates = kind == CXBinaryOperator_EQ;
    branch(body, sides.items[!zero_is_right], written, negates ? if_false : if_true, negates ? if_true : if_false);
    return true;
}

/* `written` is the whole test that `condition` is the heart of. */
static void branch(Body *body, const Node *condition, const Node *written, uint32_t if_true, uint32_t if_false) {
    for (const Node *inner = condition; inner;) {
        condition = skip_wrappers(body, inner);
        inner = condition == body->shared.node ? NULL : tested_operand(body, condition);
    }
    if (!descend(body, condition))
        return;
    bool is_shared = condition == body->shared.node;
    if (!is_shared && node_class(condition) == NODE_UnaryOperator &&
        clang_getCursorUnaryOperatorKind(node_cursor(body->unit->clang, condition)) == CXUnaryOperator_LNot) {
        branch(body, first_child(body, condition), written, if_false, if_true);
    } else if (is_shared || !branch_on_binary(body, condition, written, if_true, if_false)) {
        IrOperand value = lower_value(body, condition);
        branch_on(body, value.kind == IR_CONSTANT ? (IrRange){0} : range_of(body, written), value, if_true, if_false);
    }
    body->depth--;
}

void lower_branch(Body *body, const Node *condition, uint32_t if_true, uint32_t if_false) {
    branch(body, condition, condition, if_true, if_false);
}

Value lower_logical(Body *body, const Node *expression) {
    IrOperand result = ir_new_register(body->builder);
    uint32_t outcomes[] = {ir_new_block(body->builder), ir_new_block(body->builder)};
    uint32_t after = ir_new_block(body->builder);
    lower_branch(body, expression, outcomes[1], outcomes[0]);
    for (int truth = 0; truth < 2; truth++) {
        ir_enter_block(body->builder, outcomes[truth]);
        emit_move(body, result, ir_constant(truth));
        jump_to(body, after);
    }
    ir_enter_block(body->builder, after);
    return scalar_value(result);
}

Value lower_conditional(Body *body, const Node *expression, const IrOperand *target) {
    Nodes children = children_of(body, expression);
    const Node *const *parts = children.items + children.count - 3;
    Shared outer = body->shared;
    if (node_class(expression) == NODE_BinaryConditionalOperator) {
        const Node *common = skip_wrappers(body, children.items[0]);
        body->shared = (Shared){common, evaluate(body, common)};
    }
    Value result = {ir_new_register(body->builder), node_is_glvalue(expression)};
    uint32_t arms[] = {ir_new_block(body->builder), ir_new_block(body->builder)};
    uint32_t after = ir_new_block(body->builder);
    uint32_t start = ir_current_block(body->builder);
    lower_branch(body, parts[0], arms[0], arms[1]);
    uint32_t before = begin_conditional(body, start);
    for (int i = 0; i < 2; i++) {
        const Node *arm = parts[i + 1];
        ir_enter_block(body->builder, arms[i]);
        if (target)
            initialize(body, arm, *target, type_of_node(body, expression));
        else
            emit_move(body, result.operand, result.is_address ? lower_address(body, arm) : lower_value(body, arm));
        jump_to(body, after);
    }
    end_conditional(body, before);
    ir_enter_block(body->builder, after);
    body->shared = outer;
    return target ? address_value(*target) : result;
}
