#include "engine/walk/join.h"

#include "engine/walk/compare.h"
#include "engine/walk/conditions.h"
#include "engine/walk/effects.h"
#include "engine/walk/memory.h"

enum { POINTER_WEIGHT = 4096 };

static Value join_integers(Walk *walk, const State *a, Value left, const State *b, Value right, uint64_t instance) {
    Range one = condition_range(a, left), other = condition_range(b, right);
    return term_bounded(&walk->terms, instance, MIN(one.low, other.low), MAX(one.high, other.high), HINT_BLURRED);
}

/* Values that a join has made unknown, which must escape once the joined state is whole. */
typedef struct {
    Value *values;
    uint32_t count;
} Lost;

static Value join_registers(Walk *walk, State *a, State *b, uint32_t index, Lost *lost) {
    Value left = a->registers[index], right = b->registers[index];
    Choice choice = compare_values(a, left, b, right);
    if (choice != NEITHER)
        return choice == TAKE_LEFT ? left : right;
    uint64_t instance = walk_instance(walk, index);
    if (!value_is_pointer(left) && !value_is_pointer(right))
        return join_integers(walk, a, left, b, right, instance);
    if (value_root(left) == value_root(right)) {
        Value root = left;
        root.term = left.term->root;
        root.offset = 0;
        Value distance = join_integers(walk, a, value_add(&walk->terms, left, root, -1, instance), b,
                                       value_add(&walk->terms, right, root, -1, instance), instance);
        return value_add(&walk->terms, root, distance, 1, instance);
    }
    Value joined = term_opaque(&walk->terms, instance, 0, HINT_POINTER | HINT_BLURRED);
    effect_merge(walk, a, left, term_node(&walk->terms, joined.term));
    effect_merge(walk, b, right, term_node(&walk->terms, joined.term));
    lost->values[lost->count++] = left;
    lost->values[lost->count++] = right;
    return joined;
}

static void join_memory(Walk *walk, const Pairs *pairs, Entry *joined, Lost *lost) {
    uint64_t instance = walk_instance(walk, hash_mix(joined->order, (uint64_t)joined->offset));
    Value left = pairs->left ? pairs->left->memory.value : value_constant(0);
    Value right = pairs->right ? pairs->right->memory.value : value_constant(0);
    bool is_pointer = value_is_pointer(left) || value_is_pointer(right);
    if (pairs->left && pairs->right && !is_pointer) {
        joined->memory.value = join_integers(walk, pairs->a, left, pairs->b, right, instance);
        return;
    }
    /* Both values have gone into the place's cell already. */
    joined->memory.value = memory_unknown(walk, entry_address(joined), instance, is_pointer ? HINT_POINTER : HINT_WIDE);
    lost->values[lost->count++] = left;
    lost->values[lost->count++] = right;
}

/* Folds into `joined` what the other side's equivalent entry knows. */
static void blend(Entry *joined, const Entry *other) {
    if (entry_kind(joined) == ENTRY_STATUS) {
        joined->status.flags |=
            other->status.flags & (STATUS_ESCAPED | STATUS_DOUBTFUL | STATUS_SPOILED | STATUS_COPIED);
    } else if (entry_kind(joined) == ENTRY_LIFE) {
        joined->life.flags |= other->life.flags & LIFE_DOUBTFUL;
    } else if (entry_kind(joined) == ENTRY_FACT) {
        joined->fact.closes_at = MAX(joined->fact.closes_at, other->fact.closes_at);
    } else if (entry_kind(joined) != ENTRY_MEMORY) {
        Fill *fill = &joined->fill;
        bool is_same = fill->epoch == other->fill.epoch && (fill->epoch || fill->size == other->fill.size);
        *fill = (Fill){MAX(fill->size, other->fill.size),
                       is_same ? fill->epoch : hash_mix(fill->epoch, other->fill.epoch) | 1U,
                       fill->is_deep || other->fill.is_deep};
    }
}

/* Gives false if nothing is left of the pair. */
static bool join_pair(Walk *walk, const Pairs *pairs, State *into, Entry *joined, Lost *lost, bool is_exact) {
    Choice choice = compare_entries(pairs);
    const Entry *chosen = choice == TAKE_RIGHT || !pairs->left ? pairs->right : pairs->left;
    g_assert(chosen);
    const Entry *other = chosen == pairs->left ? pairs->right : pairs->left;
    *joined = *chosen;
    if (other)
        blend(joined, other);
    if (choice != NEITHER)
        return true;
    switch (entry_kind(joined)) {
    case ENTRY_STATUS:
        joined->status = (Status){.flags = STATUS_DOUBTFUL};
        lost->values[lost->count++] = value_of(joined->term);
        return true;
    case ENTRY_MEMORY:
        join_memory(walk, pairs, joined, lost);
        return true;
    case ENTRY_LIFE:
        joined->life.flags |= LIFE_DOUBTFUL;
        return true;
    case ENTRY_FACT:
        if (!is_exact)
            condition_forget(walk, into, joined, true);
        return false;
    default:
        joined->fill.epoch = walk_instance(walk, 0);
        return true;
    }
}

/* An input's memory that only one path overwrote still holds, on the other, what the caller put there. */
static void lose_initial_values(Walk *walk, State *a, const State *b, Lost *lost) {
    for (uint32_t i = 0; i < b->count; i++) {
        const Entry *entry = &b->entries[i];
        if (entry_kind(entry) == ENTRY_MEMORY && entry->term->root->is_outer &&
            (value_is_pointer(entry->memory.value) || walk_cell(walk, entry->memory.place)->is_filled) &&
            !state_find(a, ENTRY_MEMORY, entry->term, entry->offset))
            lost->values[lost->count++] = memory_unknown(walk, entry_address(entry), 0, HINT_POINTER);
    }
}

static State *join(Walk *walk, State *a, State *b, bool is_exact) {
    uint32_t most_entries = a->count + b->count;
    Lost lost = {arena_reserve(walk->arena, is_exact ? 0 : sizeof(Value) * (2 * a->register_count + 3 * most_entries)),
                 0};
    State *joined = arena_copy(walk->arena, a, sizeof *a);
    joined->registers = arena_reserve(walk->arena, a->register_count * sizeof(Value));
    for (uint32_t i = 0; i < a->register_count; i++)
        joined->registers[i] = join_registers(walk, a, b, i, &lost);
    joined->guards = (PastGuards){MAX(a->guards.settled, b->guards.settled), MAX(a->guards.hidden, b->guards.hidden),
                                  MAX(a->guards.murky, b->guards.murky), MAX(a->guards.blurred, b->guards.blurred),
                                  MAX(a->guards.contested, b->guards.contested)};
    joined->is_out_of_memory &= b->is_out_of_memory;
    joined->is_speculative &= b->is_speculative;
    joined->is_throw_unlikely |= b->is_throw_unlikely || (!is_exact && a->thrown_at);
    joined->thrown = a->thrown == b->thrown ? a->thrown : NULL;
    joined->entries = arena_reserve(walk->arena, most_entries * sizeof(Entry));
    joined->capacity = most_entries;
    joined->count = 0;
    for (Pairs pairs = {.a = a, .b = b}; next_pair(&pairs);)
        joined->count += join_pair(walk, &pairs, joined, &joined->entries[joined->count], &lost, is_exact);
    if (!is_exact) {
        lose_initial_values(walk, a, b, &lost);
        lose_initial_values(walk, b, a, &lost);
    }
    for (uint32_t i = 0; i < lost.count; i++)
        memory_escape(walk, joined, lost.values[i]);
    return joined;
}

static bool is_exact(Distance distance) {
    return distance.pointers == 0 && distance.values == 0 && distance.lone_facts == 0 && distance.opposite_facts <= 1;
}

void join_add(Walk *walk, States *set, State *state, JoinLimits limits) {
    uint32_t closest = 0, least = UINT32_MAX, alike = 0;
    bool is_full = set->count >= limits.most_paths;
    for (uint32_t i = 0; i < set->count && least > 0; i++) {
        Distance distance = compare_states(set->states[i], state, is_full ? least / POINTER_WEIGHT : 0);
        uint32_t score = is_exact(distance) ? 0
                                            : distance.pointers * POINTER_WEIGHT + distance.values * 16 +
                                                  distance.lone_facts + distance.opposite_facts;
        alike += distance.pointers == 0;
        closest = score < least ? i : closest;
        least = MIN(least, score);
    }
    walk->work += set->count;
    if (least > 0 && !is_full && alike < limits.most_alike) {
        states_add(walk->arena, set, state);
        return;
    }
    State *joined = join(walk, set->states[closest], state, least == 0);
    if (least > 0) {
        set->states[closest] = joined;
        return;
    }
    /* With one fact fewer, it may now merge with another. */
    set->states[closest] = set->states[--set->count];
    join_add(walk, set, joined, limits);
}
