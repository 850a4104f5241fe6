/* Statements, apart from loops, jumps and handlers. */
#include "frontend/lower/body.h"

static void lower_full_expression(Body *body, const Node *expression) {
    Cleanup *outer = body->cleanups;
    evaluate(body, expression);
    pop_cleanups(body, outer, NULL);
}

void lower_condition(Body *body, const Node *condition, uint32_t if_true, uint32_t if_false) {
    Cleanup *outer = body->cleanups;
    uint32_t targets[] = {if_true, if_false};
    uint32_t outcomes[] = {ir_new_block(body->builder), ir_new_block(body->builder)};
    lower_branch(body, condition, outcomes[0], outcomes[1]);
    for (int i = 0; i < 2; i++) {
        ir_enter_block(body->builder, outcomes[i]);
        leave_to(body, (Target){targets[i], outer}, (IrRange){0});
    }
    body->cleanups = outer;
}

void lower_scope(Body *body, const Node *statement) {
    Cleanup *outer = body->cleanups;
    body->scope_depth++;
    if (statement && node_class(statement) == NODE_CompoundStmt) {
        Nodes statements = children_of(body, statement);
        for (uint32_t i = 0; i < statements.count; i++)
            lower_statement(body, statements.items[i]);
    } else {
        lower_statement(body, statement);
    }
    body->scope_depth--;
    pop_cleanups(body, outer, statement);
}

static void lower_if(Body *body, const Node *statement) {
    Control parts = node_control(statement);
    if (parts.is_consteval) {
        lower_scope(body, parts.is_negated ? parts.body : parts.otherwise);
        return;
    }
    Cleanup *outer = body->cleanups;
    uint32_t then = ir_new_block(body->builder);
    uint32_t otherwise = ir_new_block(body->builder);
    uint32_t after = ir_new_block(body->builder);
    body->scope_depth++;
    lower_statement(body, parts.init);
    lower_statement(body, parts.variable);
    int64_t truth = 0;
    if (parts.is_constexpr && evaluate_constant(body->unit, parts.condition, &truth))
        jump_to(body, truth ? then : otherwise);
    else
        lower_condition(body, parts.condition, then, otherwise);
    ir_enter_block(body->builder, then);
    lower_scope(body, parts.body);
    jump_to(body, after);
    ir_enter_block(body->builder, otherwise);
    lower_scope(body, parts.otherwise);
    continue_in(body, after);
    body->scope_depth--;
    pop_cleanups(body, outer, statement);
}

/* Whether a return statement only copies the local that stands at the result's address. */
static bool is_built_already(Body *body, const Node *value) {
    if (body->result_address.kind == IR_UNKNOWN)
        return false;
    value = skip_implicit(body, value);
    if (node_class(value) == NODE_CXXConstructExpr && call_argument(body, value, 0))
        value = skip_implicit(body, call_argument(body, value, 0));
    return node_class(value) == NODE_DeclRefExpr && is_result_variable(body, referenced_by(body, value));
}

void lower_return(Body *body, const Node *value, IrRange range) {
    Cleanup *outer = body->cleanups;
    Type *type = body->function->result;
    IrOperand result = UNKNOWN;
    if (value && is_built_already(body, value))
        value = NULL;
    if (value && body->result_address.kind != IR_UNKNOWN)
        initialize(body, value, body->result_address, type);
    else if (value && type->ir.kind == IR_TYPE_VOID)
        evaluate(body, value);
    else if (value)
        result = type_is_reference(type) ? lower_address(body, value) : lower_value(body, value);
    run_cleanups(body, NULL, range, true);
    body->cleanups = outer;
    ir_end_block(body->builder, (IrBlock){.exit = IR_RETURN, .range = range, .operand = result});
}

static void lower_declarations(Body *body, const Node *statement) {
    CXCursor declaration;
    for (uint32_t i = 0; !clang_Cursor_isNull(declaration = node_declared(body->unit->clang, statement, i)); i++)
        lower_declaration(body, declaration);
}

/* Returns the statement that this one only marks or wraps, or NULL. */
static const Node *lower_form(Body *body, const Node *statement) {
    switch (node_class(statement)) {
    case NODE_NullStmt:
        break;
    case NODE_CompoundStmt:
        lower_scope(body, statement);
        break;
    case NODE_DeclStmt:
        lower_declarations(body, statement);
        break;
    case NODE_IfStmt:
        lower_if(body, statement);
        break;
    case NODE_SwitchStmt:
        lower_switch(body, statement);
        break;
    case NODE_WhileStmt:
    case NODE_ForStmt:
        lower_loop(body, statement);
        break;
    case NODE_DoStmt:
        lower_do(body, statement);
        break;
    case NODE_CXXForRangeStmt:
        lower_range_for(body, statement);
        break;
    case NODE_BreakStmt:
        leave_to(body, body->break_target, range_of(body, statement));
        break;
    case NODE_ContinueStmt:
        leave_to(body, body->continue_target, range_of(body, statement));
        break;
    case NODE_GotoStmt:
    case NODE_IndirectGotoStmt:
        lower_goto(body, statement);
        break;
    case NODE_ReturnStmt:
        lower_return(body, first_child(body, statement), range_of(body, statement));
        break;
    case NODE_CoreturnStmt:
        lower_opaque(body, statement);
        lower_return(body, NULL, range_of(body, statement));
        break;
    case NODE_CXXTryStmt:
        finish_try(body, statement, begin_try(body), false);
        break;
    case NODE_CaseStmt:
    case NODE_DefaultStmt:
        return lower_case(body, statement);
    case NODE_LabelStmt:
        return lower_label(body, statement);
    case NODE_AttributedStmt:
        return last_child(body, statement);
    case NODE_CoroutineBodyStmt:
        return first_child(body, statement);
    case NODE_GCCAsmStmt:
    case NODE_MSAsmStmt:
        lower_opaque(body, statement);
        break;
    default:
        body->unit->unknown_forms++;
        lower_opaque(body, statement);
    }
    return NULL;
}

void lower_statement(Body *body, const Node *statement) {
    if (!statement || !descend(body, statement))
        return;
    while (statement && !node_is_expression(statement))
        statement = lower_form(body, statement);
    if (statement)
        lower_full_expression(body, statement);
    body->depth--;
}

Value lower_statement_expression(Body *body, const Node *expression, const IrOperand *target) {
    Nodes statements = children_of(body, first_child(body, expression));
    Cleanup *outer = body->cleanups;
    Cleanup *extended = g_steal_pointer(&body->extended);
    uint32_t before_conditional = body->before_conditional;
    Type *type = type_of_node(body, expression);
    IrOperand result = target ? *target : UNKNOWN;
    body->before_conditional = IR_NONE;
    body->scope_depth++;
    for (uint32_t i = 0; i < statements.count; i++) {
        const Node *statement = statements.items[i];
        bool gives_value = i + 1 == statements.count && type->ir.kind != IR_TYPE_VOID;
        while (gives_value && node_class(statement) == NODE_LabelStmt)
            statement = lower_label(body, statement);
        if (!gives_value || !node_is_expression(statement))
            lower_statement(body, statement);
        else if (target)
            initialize(body, statement, *target, type);
        else
            result = lower_value(body, statement);
    }
    body->scope_depth--;
    pop_cleanups(body, outer, expression);
    body->before_conditional = before_conditional;
    body->extended = extended;
    return (Value){result, target != NULL};
}
