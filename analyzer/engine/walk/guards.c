#include "engine/walk/guards.h"

#include "engine/walk/conditions.h"

bool effect_is_guarded(const Effect *effect) {
    bool is_guarded = effect->guards & GUARD_HIDDEN;
    for (uint32_t i = 0; i < effect->condition_count; i++)
        is_guarded |= effect->conditions[i].is_guard;
    return is_guarded;
}

static void add_condition(Effect *effect, Condition condition) {
    if (effect->condition_count < MOST_CONDITIONS)
        effect->conditions[effect->condition_count++] = condition;
    else
        effect->guards |= GUARD_MURKY_TO_CALLERS | (condition.is_guard ? GUARD_HIDDEN : 0);
}

static bool compares_pointer(const Term *tested, const Term *pointer) {
    return term_is(tested, TERM_SUM) && (tested->key.left == pointer || tested->key.right == pointer);
}

static void add_fact(const Walk *walk, const State *state, const Entry *entry, Effect *effect) {
    const Term *tested = entry->term->key.left;
    bool is_open = entry->fact.closes_at > walk->block;
    bool is_selective = state->guards.settled > walk->block;
    /* A test that has ended can still be why this path holds this pointer, or came this way. */
    if (!is_open && walk->is_uniform && !is_selective)
        return;
    if (test_is_null_test(entry->term, value_root(effect->value)) || term_is_in(tested, STORAGE_HEAP))
        return;
    /* A loop that runs up to a sentinel keeps it from the release. */
    bool is_guard = (!entry->fact.is_loop_test || (is_open && compares_pointer(tested, effect->value.term))) &&
                    (is_open || is_selective);
    if (is_guard && is_open && entry->fact.is_contested)
        effect->guards |= GUARD_CONTESTED;
    if (is_guard && is_open && (tested->traits & TRAIT_BLURRED))
        effect->guards |= GUARD_MURKY;
    if (tested->traits & (TRAIT_INPUT | TRAIT_READS_MEMORY))
        add_condition(effect, (Condition){entry->term, entry->fact.truth, is_guard});
    else if (is_guard)
        effect->guards |= GUARD_HIDDEN | ((tested->traits & TRAIT_MURKY) ? GUARD_MURKY_TO_CALLERS : 0);
}

void guards_add_path(const Walk *walk, const State *state, Effect *effect) {
    for (uint32_t i = 0; i < state->count; i++)
        if (entry_kind(&state->entries[i]) == ENTRY_FACT)
            add_fact(walk, state, &state->entries[i], effect);
    const PastGuards *past = &state->guards;
    effect->guards |= past->hidden > walk->block ? GUARD_HIDDEN : 0;
    effect->guards |= past->murky > walk->block ? GUARD_MURKY_TO_CALLERS : 0;
    effect->guards |= past->blurred > walk->block ? GUARD_MURKY : 0;
    effect->guards |= past->contested > walk->block ? GUARD_CONTESTED : 0;
}

bool guards_read_memory(const Effect *effect) {
    bool reads = effect->guards & (GUARD_MURKY | GUARD_MURKY_TO_CALLERS);
    for (uint32_t i = 0; i < effect->condition_count; i++)
        reads |= effect->conditions[i].is_guard && (effect->conditions[i].test->traits & TRAIT_READS_MEMORY);
    return reads;
}

bool guards_read_global(const Walk *walk, const Effect *effect) {
    for (uint32_t i = 0; i < effect->condition_count; i++) {
        const Term *tested = effect->conditions[i].test->key.left;
        if (term_is(tested, TERM_LOAD) && tested->is_outer && term_is_in(tested->key.left, STORAGE_STATIC) &&
            !walk->function->is_model)
            return true;
    }
    return false;
}
