/* Loops. */
#include "frontend/lower/body.h"

typedef struct {
    uint32_t test, round, next, after;
    Cleanup *outer; /* in force before the statement */
    Cleanup *kept;  /* in force between rounds */
    Target outer_break, outer_continue;
} Loop;

static Loop open_loop(Body *body) {
    IrBuilder *builder = body->builder;
    body->scope_depth++;
    Loop loop = {.outer = body->cleanups, .outer_break = body->break_target, .outer_continue = body->continue_target};
    loop.test = ir_new_block(builder);
    loop.round = ir_new_block(builder);
    loop.next = ir_new_block(builder);
    loop.after = ir_new_block(builder);
    return loop;
}

static void begin_rounds(Body *body, Loop *loop, uint32_t first) {
    loop->kept = body->cleanups;
    body->loop_depth++;
    continue_in(body, first);
}

/* Lowers the loop's body, and ends in the block that `continue` leads to. */
static void lower_round(Body *body, const Loop *loop, const Node *statement) {
    body->break_target = (Target){loop->after, loop->kept};
    body->continue_target = (Target){loop->next, body->cleanups};
    lower_scope(body, statement);
    body->break_target = loop->outer_break;
    body->continue_target = loop->outer_continue;
    continue_in(body, loop->next);
}

static void close_loop(Body *body, const Loop *loop, const Node *statement) {
    ir_enter_block(body->builder, loop->after);
    body->loop_depth--;
    body->scope_depth--;
    pop_cleanups(body, loop->outer, statement);
}

void lower_loop(Body *body, const Node *statement) {
    Control parts = node_control(statement);
    Loop loop = open_loop(body);
    lower_statement(body, parts.init);
    begin_rounds(body, &loop, loop.test);
    lower_statement(body, parts.variable);
    if (parts.condition) {
        uint32_t done = ir_new_block(body->builder);
        lower_condition(body, parts.condition, loop.round, done);
        ir_enter_block(body->builder, done);
        leave_to(body, (Target){loop.after, loop.kept}, (IrRange){0});
    }
    continue_in(body, loop.round);
    lower_round(body, &loop, parts.body);
    lower_statement(body, parts.increment);
    pop_cleanups(body, loop.kept, statement);
    jump_to(body, loop.test);
    close_loop(body, &loop, statement);
}

void lower_do(Body *body, const Node *statement) {
    Nodes parts = children_of(body, statement);
    Loop loop = open_loop(body);
    begin_rounds(body, &loop, loop.round);
    lower_round(body, &loop, parts.items[0]);
    lower_condition(body, parts.items[1], loop.round, loop.after);
    close_loop(body, &loop, statement);
}

/* ---- Range-for ---- */

static CXCursor declared_by(Body *body, const Node *statement) {
    return node_declared(body->unit->clang, statement, 0);
}

/* The `*__begin` in the loop variable's initializer, under whatever converts or copies it. */
static const Node *find_element(Body *body, const Node *expression, CXCursor iterator) {
    const Node *parent = NULL;
    while (expression) {
        expression = skip_implicit(body, expression);
        if (node_class(expression) == NODE_DeclRefExpr && referenced_by(body, expression).data[0] == iterator.data[0])
            return parent;
        parent = expression;
        expression = first_child(body, expression);
    }
    return NULL;
}

/* The engine keeps the elements of a library container in a row, whatever its iterators do. */
typedef struct {
    const Node *element; /* NULL if the loop calls the range's own begin() and end() */
    IrOperand position, end;
} Row;

static IrOperand call_row_model(Body *body, const Node *where, Type *container, const char *name, Type *pointer,
                                IrOperand range) {
    Unit *unit = body->unit;
    const char *prefix = scope_inside(unit, container->declaration)->prefix;
    Function *model = function_new(unit, ORIGIN_MODEL, arena_printf(unit->scratch, "%s%s", prefix, name), pointer);
    model->owner = container;
    model->ir.flags |= IR_FUNCTION_METHOD | IR_FUNCTION_NOEXCEPT;
    return emit_call(body, instruction_at(body, IR_CALL, where, NULL), model, &range, 1);
}

static Row begin_row(Body *body, const Control *parts) {
    Unit *unit = body->unit;
    CXCursor range = declared_by(body, parts->range);
    Type *container = type_of(unit, declaration_type(range))->element;
    const IrOperand *address = g_hash_table_lookup(body->locals, range.data[0]);
    if (!address || !(container->ir.flags & IR_TYPE_LIBRARY))
        return (Row){0};
    const Node *initializer = node_of(clang_Cursor_getVarDeclInitializer(declared_by(body, parts->variable)));
    const Node *element = find_element(body, initializer, declared_by(body, parts->begin));
    if (!element || !node_is_glvalue(element))
        return (Row){0};
    Type *pointer = type_pointer_to(unit, type_of_node(body, element));
    Row row = {element, ir_new_register(body->builder), UNKNOWN};
    if (type_is_library(unit, container, "initializer_list")) {
        record_find_members(unit, container);
        IrOperand first = emit_load(body, emit_field(body, *address, &container->fields[0]), container->fields[0].type);
        IrOperand count = emit_load(body, emit_field(body, *address, &container->fields[1]), container->fields[1].type);
        emit_move(body, row.position, first);
        row.end = emit_offset(body, first, count, type_size(pointer->element));
    } else {
        emit_move(body, row.position, call_row_model(body, parts->range, container, "range_begin", pointer, *address));
        row.end = call_row_model(body, parts->range, container, "range_end", pointer, *address);
    }
    return row;
}

static void declare_loop_variable(Body *body, const Control *parts, const Row *row) {
    Shared outer = body->shared;
    if (row->element) {
        IrOperand element = ir_new_register(body->builder);
        emit_move(body, element, row->position);
        body->shared = (Shared){row->element, address_value(element)};
    }
    lower_statement(body, parts->variable);
    body->shared = outer;
}

/* A pattern may have a range and a variable, but no iterators yet. */
void lower_range_for(Body *body, const Node *statement) {
    Control parts = node_control(statement);
    Loop loop = open_loop(body);
    lower_statement(body, parts.init);
    lower_statement(body, parts.range);
    Row row = parts.begin ? begin_row(body, &parts) : (Row){0};
    if (!row.element) {
        lower_statement(body, parts.begin);
        lower_statement(body, parts.end);
    }
    begin_rounds(body, &loop, loop.test);
    if (row.element)
        branch_on(body, range_of(body, parts.range), emit_binary(body, IR_NOT_EQUAL, row.position, row.end), loop.round,
                  loop.after);
    else if (parts.condition)
        lower_condition(body, parts.condition, loop.round, loop.after);
    else
        branch_on(body, (IrRange){0}, UNKNOWN, loop.round, loop.after);
    ir_enter_block(body->builder, loop.round);
    declare_loop_variable(body, &parts, &row);
    lower_round(body, &loop, parts.body);
    pop_cleanups(body, loop.kept, statement);
    if (row.element)
        emit_move(body, row.position,
                  emit_offset(body, row.position, ir_constant(1), type_size(type_of_node(body, row.element))));
    else
        lower_statement(body, parts.increment);
    jump_to(body, loop.test);
    close_loop(body, &loop, statement);
}
