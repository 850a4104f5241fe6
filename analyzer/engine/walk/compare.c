#include "engine/walk/compare.h"

#include "engine/walk/conditions.h"

/* Nothing happens to what a null pointer would point to, so such a path agrees with any other about it. This makes
 * `if (p) delete p;` one path again. */
static bool is_vacuous(const State *state, const Entry *entry) {
    const Term *term = entry->term;
    if (entry_kind(entry) == ENTRY_FACT) {
        term = term->key.left->root;
        term = term_is(term, TERM_LOAD) ? term->key.left : NULL;
    }
    for (; term; term = term_is(term->root, TERM_LOAD) ? term->root->key.left : NULL)
        if (condition_is_null(state, term->root))
            return true;
    return false;
}

static bool is_null_in(const State *state, Value value) {
    return value.offset == 0 && (!value.term || condition_is_null(state, value.term));
}

/* Whether memory with no entry holds what it held on entry, and that was null. */
static bool is_initially_null(const State *state, const Entry *memory) {
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        const Term *tested = entry_kind(entry) == ENTRY_FACT ? entry->term->key.left : NULL;
        if (term_is(tested, TERM_LOAD) && tested->is_outer && tested->key.left == memory->term &&
            tested->key.left_offset == memory->offset && test_is_null_test(entry->term, tested))
            return entry->fact.truth;
    }
    return false;
}

Choice compare_values(const State *a, Value left, const State *b, Value right) {
    if (value_same(left, right) || (!left.term && is_null_in(a, left) && is_null_in(b, right)))
        return TAKE_LEFT;
    return !right.term && is_null_in(b, right) && is_null_in(a, left) ? TAKE_RIGHT : NEITHER;
}

uint32_t compare_fate(const Entry *status) {
    if (!status)
        return 0;
    /* An input that escapes on one path may as well do so on both. */
    bool is_block = term_is_in(status->term, STORAGE_HEAP);
    uint32_t flags = status->status.flags & (STATUS_RELEASED | STATUS_SURVIVED | (is_block ? STATUS_ESCAPED : 0));
    return (flags << 1U) | is_block;
}

static bool same_life(const Entry *left, const Entry *right) {
    const uint32_t telling = LIFE_DESTROYED | LIFE_BEGAN_DESTROYED;
    return left && right && left->life.type == right->life.type && !((left->life.flags ^ right->life.flags) & telling);
}

Choice compare_entries(const Pairs *pairs) {
    const Entry *left = pairs->left, *right = pairs->right;
    const Entry *either = left ? left : right;
    Choice present = left ? TAKE_LEFT : TAKE_RIGHT;
    Choice choice = NEITHER;
    switch (entry_kind(either)) {
    case ENTRY_STATUS:
        choice = compare_fate(left) == compare_fate(right) ? present : NEITHER;
        break;
    case ENTRY_FILL:
    case ENTRY_SMUDGE:
        choice = either->fill.epoch || (left && right) ? present : NEITHER;
        break;
    case ENTRY_MEMORY:
        if (left && right)
            choice = compare_values(pairs->a, left->memory.value, pairs->b, right->memory.value);
        else if (value_same(either->memory.value, value_constant(0)) &&
                 is_initially_null(left ? pairs->b : pairs->a, either))
            choice = present;
        break;
    case ENTRY_LIFE:
        choice = same_life(left, right) ? TAKE_LEFT : NEITHER;
        break;
    case ENTRY_FACT:
        choice = left && right && left->fact.truth == right->fact.truth ? TAKE_LEFT : NEITHER;
        break;
    }
    if (choice == NEITHER && left && is_vacuous(pairs->b, left))
        return TAKE_LEFT;
    return choice == NEITHER && right && is_vacuous(pairs->a, right) ? TAKE_RIGHT : choice;
}

bool value_is_known_pointer(Value value) {
    const Term *root = value_root(value);
    return term_is_concrete(root) && !term_is_in(root, STORAGE_LITERAL) && !term_is_in(root, STORAGE_CONTAINER);
}

static void count_values(Distance *distance, Value a, Value b) {
    if (value_is_known_pointer(a) || value_is_known_pointer(b))
        distance->pointers++;
    else
        distance->values += value_is_pointer(a) || value_is_pointer(b) ? 4 : 1;
}

Distance compare_states(const State *a, const State *b, uint32_t most_pointers) {
    Distance distance = {.pointers = a->thrown != b->thrown || a->is_speculative != b->is_speculative ||
                                     a->is_throw_unlikely != b->is_throw_unlikely};
    for (uint32_t i = 0; i < a->register_count; i++)
        if (!value_same(a->registers[i], b->registers[i]) &&
            compare_values(a, a->registers[i], b, b->registers[i]) == NEITHER)
            count_values(&distance, a->registers[i], b->registers[i]);
    for (Pairs pairs = {.a = a, .b = b}; distance.pointers <= most_pointers && next_unequal_pair(&pairs);) {
        if (compare_entries(&pairs) != NEITHER)
            continue;
        const Entry *left = pairs.left ? pairs.left : pairs.right, *right = pairs.right ? pairs.right : pairs.left;
        g_assert(left && right);
        if (entry_kind(left) == ENTRY_MEMORY)
            count_values(&distance, left->memory.value, right->memory.value);
        else if (entry_kind(left) == ENTRY_FACT)
            *(left == right ? &distance.lone_facts : &distance.opposite_facts) += 1;
        else if (entry_kind(left) == ENTRY_FILL)
            distance.values++;
        else
            distance.pointers += 4;
    }
    return distance;
}

bool differ_in_pointers(const State *a, const State *b) {
    return compare_states(a, b, 0).pointers > 0;
}
