#include "engine/walk/doubt.h"

#include "engine/walk/compare.h"
#include "engine/walk/conditions.h"

static bool has_certain_fate(const State *state) {
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_STATUS ? compare_fate(entry) && !(entry->status.flags & STATUS_DOUBTFUL)
                                              : entry_kind(entry) == ENTRY_LIFE && !(entry->life.flags & LIFE_DOUBTFUL))
            return true;
    }
    return false;
}

static void doubt_block_held_elsewhere(State *state, Value held, Value instead, uint32_t old_terms) {
    const Term *root = value_root(instead);
    if (!term_is(root, TERM_STORAGE) || root->id > old_terms || value_root(held) == root)
        return;
    Entry *status = state_find(state, ENTRY_STATUS, root, 0);
    if (status)
        status->status.flags |= STATUS_DOUBTFUL;
    for (Span lives = state_span(state, ENTRY_LIFE, root); lives.begin < lives.end; lives.begin++)
        state->entries[lives.begin].life.flags |= LIFE_DOUBTFUL;
}

void doubt_differences(State *state, const State *other, Spared spared) {
    if (state == other || !has_certain_fate(state))
        return;
    for (uint32_t i = 0; i < state->register_count && spared.old_terms; i++)
        doubt_block_held_elsewhere(state, state->registers[i], other->registers[i], spared.old_terms);
    for (Pairs pairs = {.a = state, .b = other}; next_unequal_pair(&pairs);) {
        Entry *entry = (Entry *)pairs.left;
        if (spared.old_terms && pairs.right && entry_kind(pairs.right) == ENTRY_MEMORY)
            doubt_block_held_elsewhere(state, entry ? entry->memory.value : value_constant(0),
                                       pairs.right->memory.value, spared.old_terms);
        bool is_about_fate = entry && (entry_kind(entry) == ENTRY_STATUS || entry_kind(entry) == ENTRY_LIFE);
        if (!is_about_fate || entry->term->root == spared.tested || compare_entries(&pairs) != NEITHER)
            continue;
        if (entry_kind(entry) == ENTRY_LIFE)
            entry->life.flags |= LIFE_CHOSEN;
        else if (!(entry->status.flags & spared.flags) &&
                 !((entry->status.flags & STATUS_LOST) && entry->term->id > spared.old_terms))
            entry->status.flags |= STATUS_DOUBTFUL;
    }
}

void doubt_if_blurred(State *state, const Term *tested) {
    for (uint32_t i = 0; i < state->count && ((tested->traits & TRAIT_BLURRED) || tested->is_forgotten); i++) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_STATUS && ((entry->status.flags & STATUS_RELEASED) ||
                                                  (tested->is_forgotten && term_is_in(entry->term, STORAGE_HEAP))))
            entry->status.flags |= STATUS_DOUBTFUL;
        else if (entry_kind(entry) == ENTRY_LIFE)
            entry->life.flags |= LIFE_CHOSEN;
    }
}

static void doubt_compared_blocks(State *state, const Term *term) {
    if (!term)
        return;
    Entry *status = term_is_in(term, STORAGE_HEAP) ? state_find(state, ENTRY_STATUS, term, 0) : NULL;
    if (status)
        status->status.flags |= STATUS_DOUBTFUL;
    if (term_is(term, TERM_SUM) || term_is(term, TERM_BINARY)) {
        doubt_compared_blocks(state, term->key.subject ? NULL : term->key.left);
        doubt_compared_blocks(state, term->key.subject ? NULL : term->key.right);
    }
}

bool doubt_at_fork(const States *states, State *state, const Term *test) {
    const Term *tested = test->key.left;
    if (term_is_in(tested, STORAGE_HEAP) && test_is_null_test(test, tested))
        return false;
    doubt_compared_blocks(state, tested);
    doubt_if_blurred(state, tested);
    bool is_contested = false;
    for (uint32_t i = 0; i < states->count; i++) {
        if (states->states[i] == state || !differ_in_pointers(state, states->states[i]))
            continue;
        is_contested = true;
        doubt_differences(state, states->states[i],
                          (Spared){.tested = test_is_null_test(test, tested) ? tested : NULL});
    }
    return is_contested;
}

void doubt_rounds(const Walk *walk, const States *states, uint32_t old_terms) {
    for (uint32_t i = 0; i < states->count * states->count; i++) {
        State *state = states->states[i / states->count];
        const State *other = states->states[i % states->count];
        doubt_differences(state, other, (Spared){.flags = STATUS_SURVIVED, .old_terms = old_terms});
        for (uint32_t k = 0; k < state->register_count; k++)
            if (term_is(state->registers[k].term, TERM_PARAMETER) && term_is_in(other->registers[k].term, STORAGE_HEAP))
                state->guards.blurred = walk->function->body->block_count;
    }
}
