#include "engine/walk/exits.h"

#include "engine/walk/collect.h"
#include "engine/walk/compare.h"
#include "engine/walk/conditions.h"
#include "engine/walk/effects.h"
#include "engine/walk/join.h"
#include "engine/walk/memory.h"
#include "engine/walk/omissions.h"
#include "engine/walk/tags.h"

enum { LARGEST_OUTCOME = 28, LARGEST_INITIALIZER = 200 };

static const JoinLimits return_limits = {.most_paths = 5, .most_alike = 2};
static const JoinLimits throw_limits = {.most_paths = 3, .most_alike = 2};

static void trim_outcome(Walk *walk, State *state) {
    bool is_initializer =
        (walk->function->ir->flags & IR_FUNCTION_SYNTHETIC) && walk->function->ir->parameter_count == 0;
    uint32_t largest = is_initializer ? LARGEST_INITIALIZER : LARGEST_OUTCOME;
    if (state->count <= largest)
        return;
    memory_shrink(walk, state, largest);
    collect_mark(walk, state, true);
    collect_sweep(walk, state, true);
}

static void add_outcome(Walk *walk, State *state, Value result, bool is_throwing) {
    tags_observe(walk, state, !is_throwing);
    state->register_count = 1;
    state->registers[0] = result;
    collect_mark(walk, state, true);
    omissions_check_exit(walk, state, is_throwing);
    if (state->is_speculative) {
        walk->flags |= is_throwing ? 0 : SUMMARY_IS_PARTIAL;
        return;
    }
    collect_sweep(walk, state, true);
    if (!is_throwing && !walk->function->is_model)
        tags_find_unsteady(walk, state);
    /* Outcomes are joined under one name, so that a result that is blurred twice keeps its cell. */
    uint64_t step = walk->step;
    walk->step = 0;
    trim_outcome(walk, state);
    join_add(walk, is_throwing ? &walk->thrown : &walk->returned, state,
             is_throwing                ? throw_limits
             : walk->function->is_model ? join_model_limits
                                        : return_limits);
    walk->step = step;
}

static bool is_throwing_allocator(const Function *function) {
    const uint32_t telling = IR_FUNCTION_NOEXCEPT | IR_FUNCTION_PUBLIC | IR_FUNCTION_PATTERN;
    return g_str_has_prefix(function_short_name(function), "operator new") &&
           (function->ir->flags & telling) == IR_FUNCTION_PUBLIC;
}

static void check_allocator_result(Walk *walk, const State *state, Value result) {
    Answer is_block = condition_decide(walk, state, result);
    bool is_unchecked = is_block == ANSWER_UNKNOWN && term_is_in(result.term, STORAGE_HEAP) &&
                        !(state_status(state, result.term) & STATUS_DOUBTFUL);
    bool is_callers_null = term_is(result.term, TERM_PARAMETER);
    /* Unknown code may be the handler that ends the program or throws. */
    bool may_be_handled = result.term && (walk->flags & SUMMARY_RUNS_UNKNOWN_CODE);
    if ((is_block == ANSWER_NO || is_unchecked) && !is_callers_null && !may_be_handled && !state->is_speculative &&
        state->guards.blurred <= walk->block)
        faults_add(walk->engine->faults, (Fault){.rule = &rule_operator_contract,
                                                 .cause = is_unchecked ? CAUSE_RETURNS_UNCHECKED : CAUSE_RETURNS_NULL,
                                                 .pointee = is_unchecked ? pointee_of(walk, state, result, NULL) : NULL,
                                                 .function = walk->function,
                                                 .end = walk_site(walk),
                                                 .entry = walk->function});
}

void exit_by_return(Walk *walk, State *state, Value result) {
    const Type *type = walk_type(walk, walk->function->ir->result);
    if (type_is(type, IR_TYPE_POINTER) && is_throwing_allocator(walk->function))
        check_allocator_result(walk, state, result);
    if (value_is_pointer(result) && !walk->function->is_model && !type_has(type, IR_TYPE_REFERENCE)) {
        /* For the calls that no summary covers; the callers that use the summary have the result itself. */
        guint effect_count = walk->effects->len;
        effect_pass(walk, state, result, cells_result(walk->engine->cells, walk->function));
        g_array_set_size(walk->effects, effect_count);
    }
    add_outcome(walk, state, result, false);
}

void exit_by_exception(Walk *walk, State *state) {
    if (!(walk->function->ir->flags & IR_FUNCTION_NOEXCEPT))
        add_outcome(walk, state, value_constant(0), true);
}

static void tidy_outcome(Walk *walk, State *outcome) {
    collect_mark(walk, outcome, true);
    collect_sweep(walk, outcome, true);
    trim_outcome(walk, outcome);
}

/* For callers that have too many paths already. Pointer results stay apart, since joining them loses their blocks. */
static void merge_outcomes(Walk *walk) {
    const States *returned = &walk->returned;
    for (uint32_t i = 1; i < returned->count; i++) {
        Value one = returned->states[0]->registers[0], other = returned->states[i]->registers[0];
        if (!value_same(one, other) && (value_is_pointer(one) || value_is_pointer(other)))
            return;
    }
    if (returned->count < 2)
        return;
    States merged = {0};
    walk->step = 0;
    for (uint32_t i = 0; i < returned->count; i++) {
        walk->flags |= differ_in_pointers(returned->states[0], returned->states[i]) ? SUMMARY_FATES_DIFFER : 0;
        join_add(walk, &merged, state_copy(walk->arena, returned->states[i]), (JoinLimits){1, 1});
    }
    walk->merged = merged.states[0];
    tidy_outcome(walk, walk->merged);
}

void exits_finish(Walk *walk) {
    for (uint32_t i = 0; i < walk->returned.count + walk->thrown.count; i++) {
        State *outcome =
            i < walk->returned.count ? walk->returned.states[i] : walk->thrown.states[i - walk->returned.count];
        tidy_outcome(walk, outcome);
    }
    merge_outcomes(walk);
    const Function *function = walk->function;
    if (function->builtin >= BUILTIN_NEW && function->builtin <= BUILTIN_DELETE_ARRAY &&
        (function->ir->flags & IR_FUNCTION_INLINE))
        faults_add(walk->engine->faults,
                   (Fault){.rule = &rule_operator_contract,
                           .cause = CAUSE_INLINE,
                           .function = function,
                           .end = program_site(walk->program, function->unit, function, &function->ir->range, false)});
}
