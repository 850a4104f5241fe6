/* Switch statements, labels and gotos. */
#include "frontend/lower/body.h"

void leave_to(Body *body, Target target, IrRange where) {
    run_cleanups(body, target.cleanups, where, false);
    jump_to(body, target.block);
}

/* ---- switch ---- */

struct Switch {
    IrOperand value;
    Type *type;
    uint32_t dispatch; /* the open block where the next label is tested */
    uint32_t fallback;
};

void lower_switch(Body *body, const Node *statement) {
    Control parts = node_control(statement);
    Cleanup *outer = body->cleanups;
    body->scope_depth++;
    lower_statement(body, parts.init);
    lower_statement(body, parts.variable);
    Cleanup *inner = body->cleanups;
    uint32_t after = ir_new_block(body->builder);
    Switch state = {ir_new_register(body->builder), type_of_node(body, parts.condition), ir_new_block(body->builder),
                    after};
    emit_move(body, state.value, lower_value(body, parts.condition));
    pop_cleanups(body, inner, NULL);
    jump_to(body, state.dispatch);

    Switch *outer_switch = body->current_switch;
    Target outer_break = body->break_target;
    body->current_switch = &state;
    body->break_target = (Target){after, inner};
    lower_scope(body, parts.body);
    body->current_switch = outer_switch;
    body->break_target = outer_break;

    jump_to(body, after);
    ir_enter_block(body->builder, state.dispatch);
    jump_to(body, state.fallback);
    ir_enter_block(body->builder, after);
    body->scope_depth--;
    pop_cleanups(body, outer, statement);
}

static IrOperand case_value(Body *body, const Node *expression) {
    int64_t number = 0;
    return evaluate_constant(body->unit, expression, &number)
               ? ir_constant(wrap_to_type(number, body->current_switch->type))
               : UNKNOWN;
}

static IrOperand at_most(Body *body, IrOperand low, IrOperand high) {
    IrInstruction comparison = instruction_at(body, IR_BINARY, NULL, body->current_switch->type);
    comparison.variant = IR_LESS_EQUAL;
    return EMIT(body, comparison, low, high);
}

const Node *lower_case(Body *body, const Node *label) {
    Switch *state = body->current_switch;
    Nodes parts = children_of(body, label);
    uint32_t block = ir_new_block(body->builder);
    jump_to(body, block);
    if (node_class(label) == NODE_DefaultStmt) {
        state->fallback = block;
    } else {
        IrRange range = range_of(body, parts.items[0]);
        IrOperand low = case_value(body, parts.items[0]);
        ir_enter_block(body->builder, state->dispatch);
        state->dispatch = ir_new_block(body->builder);
        if (parts.count == 2) {
            branch_on(body, range, emit_binary(body, IR_EQUAL, state->value, low), block, state->dispatch);
        } else {
            uint32_t above_low = ir_new_block(body->builder);
            branch_on(body, range, at_most(body, low, state->value), above_low, state->dispatch);
            ir_enter_block(body->builder, above_low);
            branch_on(body, range, at_most(body, state->value, case_value(body, parts.items[1])), block,
                      state->dispatch);
        }
    }
    ir_enter_block(body->builder, block);
    return parts.items[parts.count - 1];
}

/* ---- goto ---- */

typedef struct {
    const Node *node;
    Target target;
} Label;

typedef struct {
    const Node *label; /* NULL for `goto *address` */
    Target origin;     /* an open block */
    IrRange range;
} Goto;

const Node *lower_label(Body *body, const Node *label) {
    Label entry = {label, {ir_new_block(body->builder), body->cleanups}};
    if (!body->labels)
        body->labels = g_array_new(FALSE, FALSE, sizeof(Label));
    g_array_append_val(body->labels, entry);
    continue_in(body, entry.target.block);
    return last_child(body, label);
}

void lower_goto(Body *body, const Node *statement) {
    Goto jump = {NULL, {ir_new_block(body->builder), body->cleanups}, range_of(body, statement)};
    if (node_class(statement) == NODE_GotoStmt)
        jump.label = node_of(referenced_by(body, statement));
    else
        lower_statement(body, first_child(body, statement));
    if (!body->gotos)
        body->gotos = g_array_new(FALSE, FALSE, sizeof(Goto));
    g_array_append_val(body->gotos, jump);
    jump_to(body, jump.origin.block);
}

static Cleanup *common_cleanups(Cleanup *a, Cleanup *b) {
    while (a && b && a != b) {
        if (a->depth >= b->depth)
            a = a->outer;
        else
            b = b->outer;
    }
    return a == b ? a : NULL;
}

static void go_to_label(Body *body, const Label *label, IrRange range) {
    leave_to(body, (Target){label->target.block, common_cleanups(body->cleanups, label->target.cleanups)}, range);
}

/* Every computed goto shares one chain of tests, which may pick any label. No such jump may leave a cleanup. */
static uint32_t build_dispatch(Body *body) {
    uint32_t dispatch = ir_new_block(body->builder);
    ir_enter_block(body->builder, dispatch);
    for (uint32_t i = 0; i < body->labels->len; i++) {
        uint32_t next = ir_new_block(body->builder);
        branch_on(body, (IrRange){0}, UNKNOWN, g_array_index(body->labels, Label, i).target.block, next);
        ir_enter_block(body->builder, next);
    }
    return dispatch;
}

void resolve_gotos(Body *body) {
    if (!body->gotos || !body->labels)
        return;
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < body->labels->len; i++) {
        Label *label = &g_array_index(body->labels, Label, i);
        g_hash_table_insert(labels, (void *)label->node, label);
    }
    uint32_t dispatch = build_dispatch(body);
    for (uint32_t i = 0; i < body->gotos->len; i++) {
        const Goto *jump = &g_array_index(body->gotos, Goto, i);
        const Label *label = g_hash_table_lookup(labels, jump->label);
        ir_enter_block(body->builder, jump->origin.block);
        body->cleanups = jump->origin.cleanups;
        if (label)
            go_to_label(body, label, jump->range);
        else
            jump_to(body, dispatch);
    }
}
