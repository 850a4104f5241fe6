/* The IR builder: its passes keep what a body does, and leave what ir.h promises. */
#include "ir/builder.h"
#include "ir/dump.h"
#include "ir/verify.h"
#include "support/unit.h"

enum { INPUTS = 2, VARIABLES = 4, MAX_BLOCKS = 9, MAX_STEPS = 5, MAX_CALLS = 40, MAX_JUMPS = 2000, INTEGER = 7 };

/* ---- Random bodies, run before and after ---- */

/* variable[target] = variable[left] + right, or a call that reports variable[left], or a plain copy. */
typedef enum { STEP_ADD, STEP_COPY, STEP_SET, STEP_CALL, STEP_KINDS } StepKind;

typedef struct {
    StepKind kind;
    uint32_t target, left, unwind;
    int64_t right;
} Step;

typedef struct {
    Step steps[MAX_STEPS];
    uint32_t step_count, tested, next[2];
    IrExit exit;
} Plan;

static uint32_t below(GRand *random, uint32_t limit) {
    return (uint32_t)g_rand_int_range(random, 0, (gint32)limit);
}

static Plan random_plan(GRand *random, uint32_t block_count) {
    static const IrExit exits[] = {IR_JUMP, IR_JUMP, IR_BRANCH, IR_BRANCH, IR_BRANCH, IR_RETURN};
    Plan plan = {.step_count = below(random, MAX_STEPS), .exit = exits[below(random, G_N_ELEMENTS(exits))]};
    plan.tested = below(random, VARIABLES);
    for (size_t i = 0; i < 2; i++)
        plan.next[i] = below(random, block_count);
    for (Step *step = plan.steps; step < plan.steps + plan.step_count; step++) {
        step->kind = (StepKind)below(random, STEP_KINDS);
        step->target = below(random, VARIABLES);
        step->left = below(random, VARIABLES);
        step->unwind = below(random, block_count);
        step->right = (int64_t)below(random, 3) - 1;
    }
    return plan;
}

static IrOperand append(IrBuilder *builder, IrInstruction instruction, IrOperand a, IrOperand b, uint32_t count) {
    IrOperand result = ir_new_register(builder);
    instruction.result = (uint32_t)result.value;
    instruction.type = INTEGER;
    ir_append(builder, instruction, (IrOperand[]){a, b}, count);
    return result;
}

static IrOperand load(IrBuilder *builder, uint32_t variable) {
    return append(builder, (IrInstruction){.opcode = IR_LOAD}, (IrOperand){IR_SLOT, variable}, ir_constant(0), 1);
}

static void store(IrBuilder *builder, uint32_t variable, IrOperand value) {
    append(builder, (IrInstruction){.opcode = IR_STORE}, (IrOperand){IR_SLOT, variable}, value, 2);
}

static void build_step(IrBuilder *builder, const Step *step) {
    IrOperand value = step->kind == STEP_SET ? ir_constant(step->right) : load(builder, step->left);
    if (step->kind == STEP_ADD)
        value = append(builder, (IrInstruction){.opcode = IR_BINARY, .variant = IR_ADD}, value,
                       ir_constant(step->right), 2);
    if (step->kind == STEP_CALL)
        value = append(builder, (IrInstruction){.opcode = IR_CALL, .unwind = step->unwind + 1}, value, value, 1);
    store(builder, step->target, value);
}

static const IrBody *build_plans(const Plan *plans, uint32_t count, Arena *arena) {
    IrBuilder *builder = ir_builder_new(INPUTS);
    for (uint32_t i = 0; i < VARIABLES; i++) {
        ir_new_slot(builder, (IrSlot){.type = INTEGER}, true);
        store(builder, i, i < INPUTS ? ir_register(i) : ir_constant(0));
    }
    ir_end_block(builder, (IrBlock){.exit = IR_JUMP, .next = {1}});
    for (const Plan *plan = plans; plan < plans + count; plan++) {
        ir_enter_block(builder, ir_new_block(builder));
        for (uint32_t i = 0; i < plan->step_count; i++)
            build_step(builder, &plan->steps[i]);
        IrOperand tested = plan->exit == IR_JUMP ? (IrOperand){0} : load(builder, plan->tested);
        ir_end_block(builder,
                     (IrBlock){.exit = plan->exit, .next = {plan->next[0] + 1, plan->next[1] + 1}, .operand = tested});
    }
    return ir_builder_finish(builder, arena);
}

/* What a run shows: the arguments of its first calls, and its result. Every third call throws. */
typedef struct {
    GString *text;
    int calls;
} Trace;

static bool call_throws(Trace *trace, int64_t argument) {
    if (trace->calls < MAX_CALLS)
        g_string_append_printf(trace->text, "%ld ", argument);
    return ++trace->calls % 3 == 0;
}

static uint32_t run_plan(const Plan *plan, int64_t *variables, Trace *trace) {
    for (const Step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        int64_t left = variables[step->left];
        if (step->kind == STEP_CALL && call_throws(trace, left))
            return step->unwind;
        const int64_t results[] = {left + step->right, left, step->right, trace->calls % 2};
        variables[step->target] = results[step->kind];
    }
    if (plan->exit == IR_RETURN && trace->calls < MAX_CALLS)
        g_string_append_printf(trace->text, "= %ld", variables[plan->tested]);
    return plan->exit == IR_RETURN ? IR_NONE : plan->next[plan->exit == IR_BRANCH && !variables[plan->tested]];
}

static int64_t value_of(IrOperand operand, const int64_t *registers) {
    return operand.kind == IR_REGISTER ? registers[operand.value] : operand.value;
}

static uint32_t run_block(const IrBody *body, const IrBlock *block, int64_t *registers, Trace *trace) {
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const IrInstruction *instruction = &body->instructions[block->first_instruction + i];
        int64_t value = value_of(body->operands[instruction->first_operand], registers);
        if (instruction->opcode == IR_BINARY)
            value += value_of(body->operands[instruction->first_operand + 1], registers);
        if (instruction->opcode == IR_CALL && call_throws(trace, value))
            return instruction->unwind;
        if (instruction->result != IR_NONE)
            registers[instruction->result] = instruction->opcode == IR_CALL ? trace->calls % 2 : value;
    }
    int64_t tested = value_of(block->operand, registers);
    if (block->exit == IR_RETURN && trace->calls < MAX_CALLS)
        g_string_append_printf(trace->text, "= %ld", tested);
    return block->next[block->exit == IR_BRANCH && !tested];
}

static void compare_runs(const Plan *plans, const IrBody *body) {
    g_autoptr(GString) expected = g_string_new("");
    g_autoptr(GString) actual = g_string_new("");
    int64_t variables[VARIABLES] = {1, -2};
    g_autofree int64_t *registers = g_new0(int64_t, body->register_count + INPUTS);
    registers[0] = variables[0];
    registers[1] = variables[1];
    Trace before = {expected, 0};
    Trace after = {actual, 0};
    for (uint32_t b = 0, jumps = 0; b != IR_NONE && jumps < MAX_JUMPS; jumps++)
        b = run_plan(&plans[b], variables, &before);
    for (uint32_t b = 0, jumps = 0; b != IR_NONE && jumps <= MAX_JUMPS; jumps++)
        b = run_block(body, &body->blocks[b], registers, &after);
    ASSERT_TEXT(actual->str, expected->str);
}

static void random_bodies_do_the_same_when_simplified(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Arena) arena = arena_new();
    for (int round = 0; round < 5000; round++) {
        Plan plans[MAX_BLOCKS] = {0};
        uint32_t count = 1 + below(random, MAX_BLOCKS);
        for (uint32_t i = 0; i < count; i++)
            plans[i] = random_plan(random, count);
        const IrBody *body = build_plans(plans, count, arena);
        REQUIRE(ir_verify_body(body, 0) == NULL);
        REQUIRE(body->slot_count == 0);
        compare_runs(plans, body);
        arena_reset(arena);
    }
}

/* ---- Single promises ---- */

static void assert_dump(const IrBody *body, const char *expected) {
    g_autoptr(GString) text = g_string_new("");
    ir_dump_body(text, NULL, body);
    ASSERT_TEXT(text->str, expected);
}

static void constants_decide_branches(void) {
    g_autoptr(Arena) arena = arena_new();
    const Plan plans[] = {{{{STEP_SET, .target = 2, .right = 1}}, 1, 2, {1, 2}, IR_BRANCH},
                          {.tested = 1, .exit = IR_RETURN},
                          {.tested = 0, .exit = IR_RETURN}};
    assert_dump(build_plans(plans, G_N_ELEMENTS(plans), arena), "  b0:  ; live r1\n    return r1\n");
}

/* The loop's only exit comes before the rest of it, where a plain reverse postorder may leave it. */
static void a_loop_stands_before_its_exit(void) {
    g_autoptr(Arena) arena = arena_new();
    const Step count = {STEP_ADD, .right = 1};
    for (uint32_t exit = 0; exit < 2; exit++) {
        const Plan plans[] = {{{count}, 1, 0, {1, 2}, IR_BRANCH},
                              {{count}, 1, 1, {exit ? 3 : 2, exit ? 2 : 3}, IR_BRANCH},
                              {{count}, 1, 0, {0}, IR_JUMP},
                              {.exit = IR_RETURN}};
        const IrBody *body = build_plans(plans, G_N_ELEMENTS(plans), arena);
        CU_ASSERT_EQUAL(body->block_count, 5);
        CU_ASSERT_EQUAL(body->blocks[body->block_count - 1].exit, IR_RETURN);
    }
}

static void a_slot_whose_address_is_passed_stays(void) {
    g_autoptr(Arena) arena = arena_new();
    IrBuilder *builder = ir_builder_new(0);
    IrOperand slot = ir_new_slot(builder, (IrSlot){.type = INTEGER}, true);
    append(builder, (IrInstruction){.opcode = IR_CALL}, slot, slot, 1);
    ir_end_block(builder, (IrBlock){.exit = IR_RETURN, .operand = load(builder, 0)});
    const IrBody *body = ir_builder_finish(builder, arena);
    CU_ASSERT_EQUAL(body->slot_count, 1);
    CU_ASSERT_EQUAL(body->instructions[body->instruction_count - 1].opcode, IR_LOAD);
}

static void a_register_that_is_never_set_is_unknown(void) {
    g_autoptr(Arena) arena = arena_new();
    IrBuilder *builder = ir_builder_new(0);
    ir_end_block(builder, (IrBlock){.exit = IR_RETURN, .operand = ir_new_register(builder)});
    assert_dump(ir_builder_finish(builder, arena), "  b0:\n    r0 = move ?\n    return r0\n");
}

static void the_verifier_names_a_broken_promise(void) {
    IrBlock block = {.exit = IR_RETURN, .next = {IR_NONE, IR_NONE}};
    IrBody body = {.blocks = &block, .block_count = 1, .register_count = 1};
    CU_ASSERT_PTR_NULL(ir_verify_body(&body, 0));
    block.operand = ir_register(0);
    ASSERT_CONTAINS(ir_verify_body(&body, 0), "dead register");
    block.operand = ir_register(1);
    ASSERT_CONTAINS(ir_verify_body(&body, 0), "out of bounds");
    block = (IrBlock){.exit = IR_JUMP, .next = {0, IR_NONE}};
    ASSERT_CONTAINS(ir_verify_body(&body, 0), "wrong edge");
    block = (IrBlock){.first_instruction = 1, .instruction_count = UINT32_MAX};
    ASSERT_CONTAINS(ir_verify_body(&body, 0), "instructions out of bounds");
}

UNIT_TESTS(TEST(random_bodies_do_the_same_when_simplified), TEST(constants_decide_branches),
           TEST(a_loop_stands_before_its_exit), TEST(a_slot_whose_address_is_passed_stays),
           TEST(a_register_that_is_never_set_is_unknown), TEST(the_verifier_names_a_broken_promise));
