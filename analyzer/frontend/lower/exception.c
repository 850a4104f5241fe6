/* Throw expressions and try statements. The IR follows an exception's type, and its value only if that is a pointer. */
#include "frontend/lower/body.h"

static void end_with_throw(Body *body, IrRange range, Type *type) {
    IrBlock exit = {.exit = IR_THROW, .next = {unwind_block(body)}, .range = range, .type = type_key(body->unit, type)};
    ir_end_block(body->builder, exit);
}

static IrOperand thrown_pointer(Body *body) {
    return (IrOperand){IR_GLOBAL, (int64_t)global_of_thrown_pointer(body->unit)->ir.key};
}

void lower_throw(Body *body, const Node *expression) {
    const Node *operand = first_child(body, expression);
    Type *type = operand ? type_of_node(body, operand) : NULL;
    if (type && type_is_aggregate(type)) {
        IrOperand object = new_temporary(body, operand, type);
        initialize(body, operand, object, type);
        emit_escape(body, expression, object);
    } else if (type && type->ir.kind == IR_TYPE_POINTER) {
        emit_store(body, expression, thrown_pointer(body), lower_value(body, operand), type);
    } else if (type) {
        emit_escape(body, expression, lower_value(body, operand));
    }
    end_with_throw(body, range_of(body, expression), type);
}

Cleanup *begin_try(Body *body) {
    return push_cleanup(body,
                        (Cleanup){.kind = CLEANUP_TRY, .only_unwinds = true, .unwind = ir_new_block(body->builder)});
}

/* Ends the current block with the handler's test, and lowers the handler. */
static void lower_handler(Body *body, const Node *handler, uint32_t otherwise) {
    Cursors parts = cursor_children(body->unit, body->arena, node_cursor(body->unit->clang, handler));
    Type *type = NULL;
    if (parts.items[0].kind == CXCursor_VarDecl) {
        type = type_of(body->unit, declaration_type(parts.items[0]));
        type = type_is_reference(type) ? type->element : type;
        bind_local(body, parts.items[0], UNKNOWN);
    }
    uint32_t caught = ir_new_block(body->builder);
    IrRange range = range_of(body, handler);
    range.end_line = range.line;
    range.end_column = range.column + (uint32_t)sizeof "catch" - 1;
    ir_end_block(
        body->builder,
        (IrBlock){.exit = IR_CATCH, .next = {caught, otherwise}, .range = range, .type = type_key(body->unit, type)});
    ir_enter_block(body->builder, caught);
    if (type && type->ir.kind == IR_TYPE_POINTER) {
        IrOperand variable = new_variable_slot(body, parts.items[0], type);
        bind_local(body, parts.items[0], variable);
        emit_store(body, NULL, variable, emit_load(body, thrown_pointer(body), type), type);
        emit_store(body, NULL, thrown_pointer(body), ir_constant(0), type);
    }
    lower_scope(body, node_of(parts.items[parts.count - 1]));
}

void finish_try(Body *body, const Node *statement, Cleanup *region, bool rethrows) {
    Nodes parts = children_of(body, statement);
    uint32_t after = ir_new_block(body->builder);
    lower_scope(body, parts.items[0]);
    body->cleanups = region->outer;
    jump_to(body, after);
    ir_enter_block(body->builder, region->unwind);
    for (uint32_t i = 1; i < parts.count; i++) {
        uint32_t otherwise = ir_new_block(body->builder);
        lower_handler(body, parts.items[i], otherwise);
        if (rethrows)
            end_with_throw(body, end_of(body, parts.items[i]), NULL);
        jump_to(body, after);
        ir_enter_block(body->builder, otherwise);
    }
    uint32_t outer = unwind_block(body);
    ir_end_block(body->builder, (IrBlock){.exit = outer == IR_NONE ? IR_RESUME : IR_JUMP, .next = {outer}});
    ir_enter_block(body->builder, after);
}
