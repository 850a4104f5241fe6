/* What runs on leaving a scope. Ordinary exits each get their own copy, so that paths stay apart; exceptions share one
 * chain of blocks, built as far as some call needs it. */
#include "frontend/lower/body.h"

Cleanup *push_cleanup(Body *body, Cleanup cleanup) {
    cleanup.outer = body->cleanups;
    cleanup.depth = cleanup.outer ? cleanup.outer->depth + 1 : 1;
    cleanup.in_try = cleanup.kind == CLEANUP_TRY || (cleanup.outer && cleanup.outer->in_try);
    return body->cleanups = arena_copy(body->arena, &cleanup, sizeof cleanup);
}

/* A register that is nonzero only if control has passed the current point since the full expression began. */
static IrOperand new_guard(Body *body) {
    IrOperand guard = ir_new_register(body->builder);
    uint32_t current = ir_current_block(body->builder);
    ir_enter_block(body->builder, body->before_conditional);
    emit_move(body, guard, ir_constant(0));
    ir_enter_block(body->builder, current);
    emit_move(body, guard, ir_constant(1));
    return guard;
}

void push_temporary(Body *body, const Node *where, IrOperand address, Type *type, bool is_extended) {
    if (!type_needs_destructor(type))
        return;
    Cleanup cleanup = {.kind = CLEANUP_DESTROY, .address = address, .type = type, .range = range_of(body, where)};
    if (body->before_conditional != IR_NONE)
        cleanup.guard = new_guard(body);
    if (is_extended) {
        cleanup.outer = body->extended;
        body->extended = arena_copy(body->arena, &cleanup, sizeof cleanup);
        return;
    }
    /* The next round builds a new object in the same slot. */
    if (body->loop_depth)
        push_cleanup(body, (Cleanup){.kind = CLEANUP_SCOPE_END, .address = address, .range = cleanup.range});
    push_cleanup(body, cleanup);
}

void push_extended_temporaries(Body *body) {
    Cleanup *oldest = NULL;
    while (body->extended) {
        Cleanup *newest = body->extended;
        body->extended = newest->outer;
        newest->outer = oldest;
        oldest = newest;
    }
    for (; oldest; oldest = oldest->outer)
        push_cleanup(body, *oldest);
}

static void emit_action(Body *body, const Cleanup *cleanup, IrRange range) {
    static const IrOpcode opcodes[] = {[CLEANUP_DESTROY] = IR_DESTROY,
                                       [CLEANUP_CALL] = IR_CALL,
                                       [CLEANUP_SCOPE_END] = IR_SCOPE_END,
                                       [CLEANUP_ESCAPE] = IR_ESCAPE};
    Type *type = cleanup->function ? cleanup->function->result : cleanup->type;
    IrInstruction action = {.opcode = opcodes[cleanup->kind],
                            .range = range,
                            .type = type_key(body->unit, type),
                            .symbol = function_key(body->unit, cleanup->function)};
    EMIT(body, action, cleanup->address);
}

static void emit_cleanup(Body *body, const Cleanup *cleanup, IrRange where) {
    IrRange range = where.line ? where : cleanup->range;
    if (cleanup->guard.kind != IR_REGISTER) {
        emit_action(body, cleanup, range);
        return;
    }
    uint32_t made = ir_new_block(body->builder);
    uint32_t after = ir_new_block(body->builder);
    branch_on(body, (IrRange){0}, cleanup->guard, made, after);
    ir_enter_block(body->builder, made);
    emit_action(body, cleanup, range);
    continue_in(body, after);
}

void run_cleanups(Body *body, const Cleanup *kept, IrRange where, bool returns) {
    if (ir_current_block(body->builder) == IR_NONE)
        return;
    for (const Cleanup *cleanup = body->cleanups; cleanup != kept && !body->refusal; cleanup = cleanup->outer)
        if (!cleanup->only_unwinds && !(returns && (cleanup->kind == CLEANUP_SCOPE_END || cleanup->is_result)))
            emit_cleanup(body, cleanup, where);
}

void pop_cleanups(Body *body, Cleanup *kept, const Node *scope) {
    if (body->cleanups != kept && ir_current_block(body->builder) != IR_NONE)
        run_cleanups(body, kept, scope ? end_of(body, scope) : (IrRange){0}, false);
    body->cleanups = kept;
}

static bool acts_on_exceptions(const Cleanup *cleanup) {
    return cleanup->kind != CLEANUP_SCOPE_END && !cleanup->is_cancelled;
}

uint32_t unwind_block(Body *body) {
    if (!body->cleanups)
        return IR_NONE;
    if (body->cleanups->unwind)
        return body->cleanups->unwind;
    uint32_t current = ir_current_block(body->builder);
    Cleanup *cleanup = body->cleanups;
    ir_enter_block(body->builder, IR_NONE);
    for (; cleanup && !cleanup->unwind; cleanup = cleanup->outer) {
        cleanup->unwind = ir_new_block(body->builder);
        continue_in(body, cleanup->unwind);
        if (acts_on_exceptions(cleanup))
            emit_cleanup(body, cleanup, (IrRange){0});
    }
    if (cleanup)
        jump_to(body, cleanup->unwind);
    else
        ir_end_block(body->builder, (IrBlock){.exit = IR_RESUME});
    ir_enter_block(body->builder, current);
    return body->cleanups->unwind;
}

void allow_unwinding(Body *body, IrInstruction *instruction) {
    if (body->unit->options->no_exceptions || !body->cleanups)
        return;
    instruction->unwind = unwind_block(body);
    instruction->flags |= body->cleanups->in_try ? IR_IN_TRY : 0;
}

uint32_t begin_conditional(Body *body, uint32_t start) {
    uint32_t before = body->before_conditional;
    if (before == IR_NONE)
        body->before_conditional = start;
    return before;
}

void end_conditional(Body *body, uint32_t before) {
    body->before_conditional = before;
}
