/* Moves sets of paths through a body's blocks, in order. A loop runs on concrete values while they decide it and it
 * handles blocks or objects, then once more with its counters widened to stand for all later rounds. */
#include "engine/walk/walk.h"

#include "engine/walk/collect.h"
#include "engine/walk/conditions.h"
#include "engine/walk/doubt.h"
#include "engine/walk/execute.h"
#include "engine/walk/exits.h"
#include "engine/walk/export.h"
#include "engine/walk/join.h"
#include "engine/walk/loops.h"
#include "engine/walk/memory.h"
#include "engine/walk/objects.h"
#include "engine/walk/omissions.h"
#include "engine/walk/pending.h"
#include "engine/walk/shape.h"
#include "engine/walk/verdicts.h"

enum {
    BUDGET_PER_FUNCTION = 8000,
    BUDGET_PER_INSTRUCTION = 40,
    MOST_EXPLORING_ROUNDS = 6,
    LARGEST_STATE = 96,
    WORK_OF_LONG_FUNCTION = 1000,
};

static const JoinLimits usual_limits = {.most_paths = 6, .most_alike = 2};
static const JoinLimits long_limits = {.most_paths = 4, .most_alike = 1};
static const JoinLimits thrifty_limits = {.most_paths = 1, .most_alike = 1};

typedef struct {
    States waiting;
    bool is_visited;
    /* of a loop's first block */
    States returning;
    State *entered; /* one of the paths that began the current round */
    uint32_t rounds, widened_rounds, visited_before, terms_before;
    bool is_decided; /* by concrete values, in the current round */
} BlockWork;

typedef struct {
    Walk walk;
    const IrBody *body;
    const BlockShape *shapes;
    BlockWork *blocks;
    uint32_t visited_count;
} Walker;

static JoinLimits limits_of(const Walk *walk) {
    if (walk->is_over_budget)
        return thrifty_limits;
    return walk->function->is_model             ? join_model_limits
           : walk->work > WORK_OF_LONG_FUNCTION ? long_limits
                                                : usual_limits;
}

static void clear_dead_registers(const IrBody *body, const IrBlock *block, State *state) {
    const uint32_t *live = &body->live[block->first_live], *end = live + block->live_count;
    for (uint32_t i = 0; i < state->register_count; i++) {
        if (live < end && *live == i)
            live++;
        else
            state->registers[i] = value_constant(0);
    }
}

static void go_to(Walker *walker, State *state, uint32_t target) {
    Walk *walk = &walker->walk;
    uint32_t from = walk->block;
    BlockWork *work = &walker->blocks[target];
    clear_dead_registers(walker->body, &walker->body->blocks[target], state);
    if (walker->shapes[target].predecessors < 2) {
        collect_if_crowded(walk, state);
        states_add(walk->arena, &work->waiting, state);
        return;
    }
    if (target <= from && work->entered)
        loop_end_round(state, work->entered, walker->shapes[target].loop_end);
    uint64_t step = walk->step;
    /* All the joins into a block in one round share their names. */
    walk->step = hash_mix(hash_mix(target, target <= from), walk->round_count);
    walk->block = target;
    walk->is_uniform = false;
    collect_mark(walk, state, false);
    collect_sweep(walk, state, false);
    join_add(walk, target <= from ? &work->returning : &work->waiting, state, limits_of(walk));
    walk->block = from;
    walk->step = step;
}

static void unwind(Walker *walker, State *state, uint32_t target) {
    if (target == IR_NONE)
        exit_by_exception(&walker->walk, state);
    else
        go_to(walker, state, target);
}

static bool has_uniform_operands(const Walker *walker, const States *states) {
    const IrInstruction *instruction = walker->walk.instruction;
    for (uint32_t k = 0; k < instruction->operand_count; k++) {
        const IrOperand *operand = &walker->body->operands[instruction->first_operand + k];
        for (uint32_t i = 1; i < states->count && operand->kind == IR_REGISTER; i++)
            if (!value_same(states->states[0]->registers[operand->value], states->states[i]->registers[operand->value]))
                return false;
    }
    return true;
}

/* A handler is worth reading even if nothing visible throws to it. */
static State *speculate(Walk *walk, const State *state) {
    State *copy = state_copy(walk->arena, state);
    copy->is_speculative = true;
    copy->thrown = NULL;
    copy->thrown_at = NULL;
    return copy;
}

static void run_calling(Walker *walker, States *states) {
    Walk *walk = &walker->walk;
    const IrInstruction *instruction = walk->instruction;
    Paths paths = {0};
    bool can_unwind = instruction->opcode <= IR_NEW;
    if (can_unwind && (instruction->flags & IR_IN_TRY) && !states->states[0]->is_speculative)
        states_add(walk->arena, &paths.thrown, speculate(walk, states->states[0]));
    for (uint32_t i = 0; i < states->count; i++)
        execute_calling(walk, states->states[i], &paths);
    for (uint32_t i = 0; i < paths.thrown.count && can_unwind; i++) {
        objects_abandon_unfinished(walk, paths.thrown.states[i]);
        unwind(walker, paths.thrown.states[i], instruction->unwind);
    }
    bool has_grown = paths.returned.count > states->count;
    states->count = 0;
    for (uint32_t i = 0; i < paths.returned.count; i++) {
        State *state = paths.returned.states[i];
        if (instruction->result != IR_NONE)
            state->registers[instruction->result] = *state_result(state);
        *state_result(state) = value_constant(0);
        if (has_grown)
            join_add(walk, states, state, limits_of(walk));
        else
            states_add(walk->arena, states, state);
    }
}

static void run_instruction(Walker *walker, States *states) {
    Walk *walk = &walker->walk;
    walk->step += 2; /* a delete expression takes two */
    walk->work += states->count;
    walk->path_count = states->count;
    walk->is_uniform = walk->instruction->opcode < IR_STORE || has_uniform_operands(walker, states);
    if (instruction_calls(walk->instruction))
        run_calling(walker, states);
    else
        for (uint32_t i = 0; i < states->count; i++)
            execute_simple(walk, states->states[i]);
    for (uint32_t i = 0; i < states->count; i++)
        if (states->states[i]->count > LARGEST_STATE)
            memory_shrink(walk, states->states[i], LARGEST_STATE / 2);
    walk->is_over_budget |=
        walk->work > BUDGET_PER_FUNCTION + (uint64_t)BUDGET_PER_INSTRUCTION * walker->body->instruction_count;
}

/* How one path takes a branch. */
typedef struct {
    Condition condition;
    Answer answer;
    bool is_contested;
} Turn;

static void take_side(Walker *walker, State *state, Turn turn, bool side, bool is_unanimous) {
    Walk *walk = &walker->walk;
    const BlockShape *shape = &walker->shapes[walk->block];
    uint32_t target = walker->body->blocks[walk->block].next[side ? 0 : 1];
    uint32_t closes_at =
        target > walk->block && walker->shapes[target].is_doomed ? walker->body->block_count : shape->closes_at;
    Condition condition = {turn.condition.test, turn.condition.truth == side, false};
    if (turn.answer == ANSWER_UNKNOWN || (condition.test && state_find(state, ENTRY_FACT, condition.test, 0)))
        condition_assume(
            walk, state, condition,
            (Fact){.closes_at = closes_at, .is_loop_test = shape->is_loop_test, .is_contested = turn.is_contested});
    else if (!is_unanimous && !shape->is_loop_test)
        state->guards.settled = MAX(state->guards.settled, closes_at);
    go_to(walker, state, target);
}

static void branch(Walker *walker, const States *states) {
    Walk *walk = &walker->walk;
    const BlockShape *shape = &walker->shapes[walk->block];
    Turn *turns = arena_reserve(walk->arena, states->count * sizeof(Turn));
    bool is_unanimous = true;
    for (uint32_t i = 0; i < states->count; i++) {
        walk->unknown_operands = 0;
        Value value = walk_operand(walk, states->states[i], walker->body->blocks[walk->block].operand);
        turns[i] = (Turn){condition_of(walk, value, true), condition_decide(walk, states->states[i], value), false};
        if (turns[i].answer == ANSWER_UNKNOWN)
            turns[i].is_contested = doubt_at_fork(states, states->states[i], turns[i].condition.test);
        else if (shape->is_loop_test && !value.term)
            walker->blocks[shape->loop].is_decided = true;
        is_unanimous &= turns[i].answer == turns[0].answer;
    }
    for (uint32_t i = 0; i < states->count; i++) {
        State *state = states->states[i];
        if (turns[i].answer == ANSWER_UNKNOWN)
            take_side(walker, state_copy(walk->arena, state), turns[i], true, is_unanimous);
        take_side(walker, state, turns[i], turns[i].answer == ANSWER_YES, is_unanimous);
    }
}

static void catch_exception(Walker *walker, State *state, const IrBlock *block) {
    Walk *walk = &walker->walk;
    const Type *wanted = type_unreferenced(walk_type(walk, block->type));
    /* The bases of the library's exceptions are not listed. */
    bool is_certain = state->thrown && !(type_has(wanted, IR_TYPE_LIBRARY) && type_is(state->thrown, IR_TYPE_RECORD));
    bool matches = !block->type || (state->thrown && type_derives_from(state->thrown, wanted, NULL)) ||
                   (state->thrown && !is_certain && strcmp(wanted->ir->name, "std::exception") == 0);
    if (!matches && !is_certain) {
        State *caught = state_copy(walk->arena, state);
        state->is_speculative = true;
        go_to(walker, caught, block->next[0]);
    }
    if (matches) {
        state->is_throw_unlikely = false;
        state->thrown_at = NULL;
    }
    go_to(walker, state, block->next[matches ? 0 : 1]);
}

static bool has_scalar_result(const Walk *walk) {
    const Type *type = walk_type(walk, walk->function->ir->result);
    return walk->function->ir->result && !type_is(type, IR_TYPE_VOID) && !type_is_aggregate(type);
}

/* A method that throws because of its object's state, or of what a loop found, guards against its callers' bugs. */
static bool checks_invariant(const Walk *walk, const State *state) {
    bool is_method = (walk->function->ir->flags & (IR_FUNCTION_METHOD | IR_FUNCTION_CONSTRUCTOR)) == IR_FUNCTION_METHOD;
    bool checks = state->guards.blurred > walk->block;
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        checks |= entry_kind(entry) == ENTRY_FACT && MAX(entry->fact.closes_at, state->guards.settled) > walk->block &&
                  (entry->term->traits & (TRAIT_BLURRED | (is_method ? TRAIT_READS_MEMORY : 0)));
    }
    return checks;
}

static void leave_block(Walker *walker, State *state, const IrBlock *block) {
    Walk *walk = &walker->walk;
    switch (block->exit) {
    case IR_JUMP:
        go_to(walker, state, block->next[0]);
        break;
    case IR_RETURN:
        walk->unknown_operands = 0;
        exit_by_return(walk, state,
                       has_scalar_result(walk) ? walk_operand(walk, state, block->operand) : value_constant(0));
        break;
    case IR_THROW:
        state->thrown = block->type ? walk_type(walk, block->type) : state->thrown;
        state->thrown_at = walk_site(walk);
        state->thrown_depth = 0;
        state->is_throw_unlikely = checks_invariant(walk, state);
        unwind(walker, state, block->next[0]);
        break;
    case IR_CATCH:
        catch_exception(walker, state, block);
        break;
    case IR_RESUME:
        exit_by_exception(walk, state);
        break;
    default:
        break;
    }
}

static void run_block(Walker *walker, uint32_t index) {
    Walk *walk = &walker->walk;
    BlockWork *work = &walker->blocks[index];
    States states = work->waiting;
    work->waiting = (States){0};
    walk->block = index;
    if (walker->shapes[index].loop_end) {
        work->entered = state_copy(walk->arena, states.states[0]);
        work->visited_before = walker->visited_count;
        work->is_decided = false;
        work->terms_before = work->rounds ? work->terms_before : walk->terms.count;
    }
    walker->visited_count += !work->is_visited;
    work->is_visited = true;

    if (walker->shapes[index].follows_loop)
        doubt_rounds(walk, &states, walker->blocks[walker->shapes[index].follows_loop].terms_before);
    const IrBlock *block = &walker->body->blocks[index];
    for (uint32_t i = 0; i < block->instruction_count && states.count > 0; i++) {
        walk->instruction = &walker->body->instructions[block->first_instruction + i];
        run_instruction(walker, &states);
    }
    walk->instruction = NULL;
    walk->step += 2;
    walk->is_uniform = states.count == 1;
    if (block->exit == IR_BRANCH)
        branch(walker, &states);
    for (uint32_t i = 0; i < states.count && block->exit != IR_BRANCH; i++)
        leave_block(walker, states.states[i], block);
}

/* Gives whether the paths that came back to a loop's first block go round again. */
static bool start_round(Walker *walker, uint32_t first) {
    Walk *walk = &walker->walk;
    BlockWork *work = &walker->blocks[first];
    States returning = work->returning;
    work->returning = (States){0};
    bool is_concrete = false;
    for (uint32_t i = 0; i < returning.count && work->widened_rounds == 0 && !walk->is_over_budget; i++)
        is_concrete |= loop_wants_exact_round(returning.states[i], work->rounds, work->is_decided, work->terms_before);
    bool is_exploring = walker->visited_count > work->visited_before && work->widened_rounds < MOST_EXPLORING_ROUNDS;
    if (returning.count == 0 || (work->widened_rounds > 0 && !is_exploring) ||
        (walk->is_over_budget && !is_exploring)) {
        walk->flags |= returning.count > 0 ? SUMMARY_IS_PARTIAL : 0;
        work->rounds = work->widened_rounds = 0;
        return false;
    }
    walk->step += 2;
    walk->round_count++;
    work->rounds++;
    work->widened_rounds += !is_concrete;
    for (uint32_t i = 0; i < returning.count; i++) {
        if (!is_concrete)
            loop_widen(walk, returning.states[i], work->entered ? work->entered : returning.states[i]);
        states_add(walk->arena, &work->waiting, returning.states[i]);
    }
    return true;
}

/* The block to run after `index`: the start of a loop that ends there and goes round again, or the next. */
static uint32_t next_block(Walker *walker, uint32_t index) {
    for (uint32_t loop = walker->shapes[index].loop; loop; loop = walker->shapes[loop].outer_loop)
        if (walker->shapes[loop].loop_end <= index && start_round(walker, loop))
            return loop;
    return index + 1;
}

static State *entry_state(Walk *walk) {
    const IrFunction *ir = walk->function->ir;
    State *state = state_new(walk->arena, walk->function->body->register_count + 1);
    for (uint32_t i = 0; i < function_input_count(walk->function) && i + 1 < state->register_count; i++) {
        unsigned hints =
            i < ir->parameter_count ? hints_for_type(walk_type(walk, ir->parameters[i].type)) : HINT_POINTER;
        bool is_counter = walk->bindings && i < 64 && (walk->bindings->counters >> i & 1U);
        state->registers[i] =
            is_counter
                ? term_opaque(&walk->terms, i, 0, HINT_HARMLESS)
                : value_of(term_make(
                      &walk->terms,
                      (TermKey){.kind = TERM_PARAMETER, .variant = hints, .subject = walk->function, .instance = i}));
    }
    return state;
}

const Summary *walk_function(Engine *engine, Function *function, const Bindings *bindings) {
    Arena *arena = engine->spare_arenas->len
                       ? g_ptr_array_steal_index_fast(engine->spare_arenas, engine->spare_arenas->len - 1)
                       : arena_new();
    const IrBody *body = function->body;
    g_autoptr(GArray) effects = g_array_new(FALSE, FALSE, sizeof(Effect));
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    Walker walker = {
        .body = body, .shapes = shape_of(body, arena), .blocks = ARENA_NEW(arena, BlockWork, body->block_count)};
    Walk *walk = &walker.walk;
    *walk = (Walk){.engine = engine,
                   .program = engine->program,
                   .function = function,
                   .bindings = bindings,
                   .arena = arena,
                   .terms = terms_new(arena, engine->cells),
                   .slots = ARENA_NEW(arena, Value, body->slot_count),
                   .slot_last_block = shape_slot_ends(body, walker.shapes, arena),
                   .effects = effects,
                   .seeds = seeds};
    states_add(arena, &walker.blocks[0].waiting, entry_state(walk));
    for (uint32_t index = 0; index < body->block_count; index = next_block(&walker, index))
        if (walker.blocks[index].waiting.count > 0)
            run_block(&walker, index);
    exits_finish(walk);
    pending_finish(walk);
    verdicts_finish(walk);
    omissions_finish(walk);
    engine->over_budget_count += walk->is_over_budget && !bindings && !function->is_model;
    const Summary *summary = export_summary(walk);
    arena_reset(arena);
    g_ptr_array_add(engine->spare_arenas, arena);
    return summary;
}
