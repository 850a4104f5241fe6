#include "engine/walk/conditions.h"

static const Range everything = {INT64_MIN, INT64_MAX};

static Range term_range(const State *state, const Term *term);

static Range structural_range(const State *state, const Term *term) {
    const TermKey *key = &term->key;
    switch (key->kind) {
    case TERM_OPAQUE:
        return (Range){key->left_offset, key->right_offset};
    case TERM_TEST:
        return (Range){0, 1};
    case TERM_SUM: {
        Range left = key->left ? term_range(state, key->left) : (Range){0, 0};
        Range right = term_range(state, key->right);
        int64_t one = bound_scale(right.low, key->right_offset), other = bound_scale(right.high, key->right_offset);
        return (Range){bound_add(left.low, MIN(one, other)), bound_add(left.high, MAX(one, other))};
    }
    case TERM_BINARY:
        if (key->subject)
            return strcmp(((const Function *)key->subject)->ir->name, "strlen") == 0 ? (Range){0, INT64_MAX}
                                                                                     : everything;
        return key->variant == IR_AND && !key->right && key->right_offset >= 0 ? (Range){0, key->right_offset}
                                                                               : everything;
    default:
        return everything;
    }
}

static Range term_range(const State *state, const Term *term) {
    Range range = structural_range(state, term);
    Span facts = state_span(state, ENTRY_FACT, term);
    for (uint32_t i = facts.begin; i < facts.end; i++) {
        const Entry *entry = &state->entries[i];
        int64_t bound = entry->term->key.right_offset;
        if (entry->term->key.variant == RELATION_EQUAL && entry->fact.truth)
            return (Range){bound, bound};
        if (entry->term->key.variant == RELATION_LESS && entry->fact.truth)
            range.high = MIN(range.high, bound_add(bound, -1));
        else if (entry->term->key.variant == RELATION_LESS)
            range.low = MAX(range.low, bound);
    }
    for (uint32_t i = facts.begin; i < facts.end && range.low < range.high; i++) {
        const Term *test = state->entries[i].term;
        range.low += test->key.variant == RELATION_EQUAL && test->key.right_offset == range.low;
        range.high -= test->key.variant == RELATION_EQUAL && test->key.right_offset == range.high;
    }
    return range;
}

Range condition_range(const State *state, Value value) {
    Range range = value.term ? term_range(state, value.term) : (Range){0, 0};
    return (Range){bound_add(range.low, value.offset), bound_add(range.high, value.offset)};
}

bool condition_assumed_null(const State *state, const Term *term) {
    Span facts = state_span(state, ENTRY_FACT, term);
    for (uint32_t i = facts.begin; i < facts.end; i++)
        if (test_is_null_test(state->entries[i].term, term))
            return state->entries[i].fact.truth;
    return false;
}

Condition condition_of(Walk *walk, Value value, bool truth) {
    if (value.term && (!term_is(value.term, TERM_TEST) || value.offset != 0))
        value = value_relate(&walk->terms, value, RELATION_NOT_EQUAL, value_constant(0), walk_instance(walk, 0));
    if (!value.term)
        return (Condition){.truth = (value.offset != 0) == truth};
    if (!term_is(value.term, TERM_TEST))
        return condition_of(walk, value, truth);
    if (!(value.term->key.variant & 1U))
        return (Condition){.test = value.term, .truth = truth};
    TermKey negated = value.term->key;
    negated.variant ^= 1U;
    return (Condition){.test = term_make(&walk->terms, negated), .truth = !truth};
}

static Answer answer(bool yes) {
    return yes ? ANSWER_YES : ANSWER_NO;
}

Answer condition_decide(Walk *walk, const State *state, Value value) {
    Condition condition = condition_of(walk, value, true);
    if (!condition.test)
        return answer(condition.truth);
    const Entry *known = state_find(state, ENTRY_FACT, condition.test, 0);
    if (known)
        return answer(known->fact.truth == condition.truth);
    Range range = term_range(state, condition.test->key.left);
    int64_t bound = condition.test->key.right_offset;
    if (condition.test->key.variant == RELATION_LESS && (range.high < bound || range.low >= bound))
        return answer((range.high < bound) == condition.truth);
    if (condition.test->key.variant == RELATION_EQUAL &&
        (bound < range.low || bound > range.high || range.low == range.high))
        return answer((range.low == bound && range.high == bound) == condition.truth);
    return ANSWER_UNKNOWN;
}

/* An allocation turns out to have failed, so a block that it was to replace is still there. */
static void fail_allocation(State *state, const Term *block) {
    state->is_out_of_memory |= !term_storage(block)->family->is_handle;
    for (uint32_t i = 0; i < state->count; i++) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_STATUS && entry->status.heir == block &&
            (entry->status.flags & STATUS_RELEASED)) {
            entry->status.flags = (entry->status.flags & ~(uint32_t)STATUS_RELEASED) | STATUS_SURVIVED;
        }
    }
}

void condition_assume(Walk *walk, State *state, Condition condition, Fact fact) {
    if (!condition.test)
        return;
    Entry *entry = state_entry(walk->arena, state, ENTRY_FACT, condition.test, 0);
    fact.truth = condition.truth;
    if (fact.closes_at >= entry->fact.closes_at)
        entry->fact = fact;
    Term *tested = condition.test->key.left;
    bool is_null = condition.truth && test_is_null_test(condition.test, tested);
    tested->is_ever_null |=
        is_null && (term_is(tested, TERM_STORAGE) || term_has_hint(tested, HINT_POINTER | HINT_WIDE));
    if (is_null && term_is_in(tested, STORAGE_HEAP))
        fail_allocation(state, tested);
}

void condition_forget(const Walk *walk, State *state, const Entry *fact, bool by_join) {
    uint32_t until = fact->fact.closes_at;
    Term *tested = fact->term->key.left;
    tested->is_forgotten |= by_join && until > walk->block && !fact->fact.is_loop_test;
    if (until <= walk->block || fact->fact.is_loop_test || term_is_in(tested, STORAGE_HEAP))
        return;
    bool is_murky = (tested->traits & TRAIT_MURKY) != 0;
    bool is_lost = (tested->traits & TRAIT_BLURRED) || (by_join && (tested->traits & TRAIT_INPUT));
    PastGuards *guards = &state->guards;
    guards->hidden = MAX(guards->hidden, until);
    guards->murky = MAX(guards->murky, is_murky ? until : 0);
    guards->blurred = MAX(guards->blurred, is_lost ? until : 0);
    guards->contested = MAX(guards->contested, fact->fact.is_contested ? until : 0);
}
