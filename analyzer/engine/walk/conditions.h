/* Decides tests from what a path has assumed, and adds assumptions. */
#pragma once

#include "engine/walk/walk.h"

typedef struct {
    int64_t low, high;
} Range;

Range condition_range(const State *state, Value value);
/* Whether the value is not zero. */
Answer condition_decide(Walk *walk, const State *state, Value value);
bool condition_assumed_null(const State *state, const Term *term);

static inline bool condition_is_null(const State *state, const Term *term) {
    return term->is_ever_null && condition_assumed_null(state, term);
}

/* The test, as RELATION_EQUAL or RELATION_LESS, that a value's being non-zero amounts to; NULL for a constant. */
Condition condition_of(Walk *walk, Value value, bool truth);
/* Records a condition that condition_decide left open, or renews one that is recorded. */
void condition_assume(Walk *walk, State *state, Condition condition, Fact fact);
/* Drops a fact, remembering that it still guards what follows. */
void condition_forget(const Walk *walk, State *state, const Entry *fact, bool by_join);

/* Whether a test compares this very term with null. */
static inline bool test_is_null_test(const Term *test, const Term *term) {
    return test->key.left == term && test->key.variant == RELATION_EQUAL && test->key.right_offset == 0;
}
