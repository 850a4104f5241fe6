#include "engine/walk/join.h"

#include "engine/walk/conditions.h"
#include "engine/walk/effects.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"

enum { POINTER_WEIGHT = 4096 };

typedef struct {
    uint32_t pointers; /* differences in what is allocated, released, placed or pointed to */
    uint32_t values;   /* in any others */
    uint32_t lone_facts, opposite_facts;
} Distance;

/* Two sorted lists of entries, read side by side. Either side of a pair may be NULL. */
typedef struct {
    const State *a, *b;
    uint32_t i, k;
    const Entry *left, *right;
} Pairs;

static inline bool next_pair(Pairs *pairs) {
    const Entry *left = pairs->i < pairs->a->count ? &pairs->a->entries[pairs->i] : NULL;
    const Entry *right = pairs->k < pairs->b->count ? &pairs->b->entries[pairs->k] : NULL;
    int order = left && right ? entry_compare(left, right) : 0;
    pairs->left = order <= 0 ? left : NULL;
    pairs->right = order >= 0 ? right : NULL;
    pairs->i += pairs->left != NULL;
    pairs->k += pairs->right != NULL;
    return left || right;
}

/* Paths share most of their entries, as copies of one another. */
static inline bool next_unequal_pair(Pairs *pairs) {
    uint32_t same = 0, most = MIN(pairs->a->count - pairs->i, pairs->b->count - pairs->k);
    if (most == 0)
        return next_pair(pairs);
    const Entry *left = pairs->a->entries + pairs->i, *right = pairs->b->entries + pairs->k;
    while (same < most && left[same].order == right[same].order && left[same].offset == right[same].offset &&
           left[same].gist[0] == right[same].gist[0] && left[same].gist[1] == right[same].gist[1] &&
           entry_kind(&left[same]) != ENTRY_LIFE)
        same++;
    pairs->i += same;
    pairs->k += same;
    return next_pair(pairs);
}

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

/* Which side's entry can stand for both. */
typedef enum { NEITHER, TAKE_LEFT, TAKE_RIGHT } Choice;

static Choice choose_value(const State *a, Value left, const State *b, Value right) {
    if (value_same(left, right) || (!left.term && is_null_in(a, left) && is_null_in(b, right)))
        return TAKE_LEFT;
    return !right.term && is_null_in(b, right) && is_null_in(a, left) ? TAKE_RIGHT : NEITHER;
}

static uint32_t fate(const Entry *status) {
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

static Choice choose(const Pairs *pairs) {
    const Entry *left = pairs->left, *right = pairs->right;
    const Entry *either = left ? left : right;
    Choice present = left ? TAKE_LEFT : TAKE_RIGHT;
    Choice choice = NEITHER;
    switch (entry_kind(either)) {
    case ENTRY_STATUS:
        choice = fate(left) == fate(right) ? present : NEITHER;
        break;
    case ENTRY_FILL:
    case ENTRY_SMUDGE:
        choice = either->fill.epoch || (left && right) ? present : NEITHER;
        break;
    case ENTRY_MEMORY:
        if (left && right)
            choice = choose_value(pairs->a, left->memory.value, pairs->b, right->memory.value);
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

bool join_is_known_pointer(Value value) {
    const Term *root = value_root(value);
    return term_is_concrete(root) && !term_is_in(root, STORAGE_LITERAL) && !term_is_in(root, STORAGE_CONTAINER);
}

static void count_values(Distance *distance, Value a, Value b) {
    if (join_is_known_pointer(a) || join_is_known_pointer(b))
        distance->pointers++;
    else
        distance->values += value_is_pointer(a) || value_is_pointer(b) ? 4 : 1;
}

/* Stops counting past `most_pointers`. */
static Distance measure(const State *a, const State *b, uint32_t most_pointers) {
    Distance distance = {.pointers = a->thrown != b->thrown || a->is_speculative != b->is_speculative ||
                                     a->is_throw_unlikely != b->is_throw_unlikely};
    for (uint32_t i = 0; i < a->register_count; i++)
        if (!value_same(a->registers[i], b->registers[i]) &&
            choose_value(a, a->registers[i], b, b->registers[i]) == NEITHER)
            count_values(&distance, a->registers[i], b->registers[i]);
    for (Pairs pairs = {.a = a, .b = b}; distance.pointers <= most_pointers && next_unequal_pair(&pairs);) {
        if (choose(&pairs) != NEITHER)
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

bool join_differ_in_pointers(const State *a, const State *b) {
    return measure(a, b, 0).pointers > 0;
}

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
    Choice choice = choose_value(a, left, b, right);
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
    Choice choice = choose(pairs);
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
    Lost lost = {
        is_exact ? NULL : arena_reserve(walk->arena, sizeof(Value) * (2 * a->register_count + 3 * most_entries)), 0};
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
        Distance distance = measure(set->states[i], state, is_full ? least / POINTER_WEIGHT : 0);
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

static Value widen_value(Walk *walk, Value value, Value before, uint64_t which) {
    uint64_t instance = walk_instance(walk, which);
    if (!value.is_stepped || value_same(value, before))
        return value;
    Value change = value_add(&walk->terms, value, before, -1, instance);
    if (change.term && !value_is_pointer(value))
        return term_opaque(&walk->terms, instance, 0, HINT_BLURRED);
    if (change.term)
        return value_add(&walk->terms, value, term_opaque(&walk->terms, instance, 0, HINT_HARMLESS), 1, instance);
    Value rounds = term_bounded(&walk->terms, instance, 0, INT64_MAX, HINT_HARMLESS);
    return value_add(&walk->terms, value, rounds, change.offset, instance);
}

/* `node = node->next`: any later node is one of that field's. */
static bool follows_links(Value value, Value before) {
    const Term *term = value_root(value);
    return term_is(term, TERM_LOAD) && term_has_hint(term, HINT_POINTER) && term->key.left->root == value_root(before);
}

/* What a round did to one element of an array, the rounds that are skipped may do to the others. */
static void spread_over_arrays(Walk *walk, State *state, const State *before) {
    const State *now = state_copy(walk->arena, state);
    for (Pairs pairs = {.a = now, .b = before}; next_pair(&pairs);) {
        const Entry *entry = pairs.left;
        if (!entry || (pairs.right && choose(&pairs) != NEITHER))
            continue;
        if (entry_kind(entry) == ENTRY_MEMORY && entry->memory.is_indexed)
            memory_blur_place(walk, state, entry_address(entry));
        else if (entry_kind(entry) == ENTRY_LIFE && (entry->life.flags & LIFE_DESTROYED))
            life_copy_bytes(walk, state, entry_address(entry));
        else if (entry_kind(entry) == ENTRY_STATUS && term_is(entry->term, TERM_LOAD) &&
                 (!entry->term->key.cell || (entry->status.flags & STATUS_RELEASED) ||
                  type_is(walk_cell(walk, entry->term->key.cell)->type, IR_TYPE_ARRAY)))
            life_copy_bytes(walk, state, value_of(entry->term->key.left));
    }
}

void join_widen(Walk *walk, State *state, State *before) {
    spread_over_arrays(walk, state, before);
    for (uint32_t i = 0; i < state->register_count; i++) {
        Value value = state->registers[i];
        if (follows_links(value, before->registers[i])) {
            memory_escape(walk, state, value);
            state->registers[i] = term_opaque(&walk->terms, walk_instance(walk, i),
                                              term_node(&walk->terms, value.term->root), HINT_POINTER | HINT_BLURRED);
        } else {
            state->registers[i] = widen_value(walk, value, before->registers[i], i);
        }
    }
    for (uint32_t i = 0; i < state->count; i++) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) != ENTRY_MEMORY || !entry->memory.value.is_stepped)
            continue;
        const Term *root = value_root(entry->memory.value);
        unsigned hints = root && root->key.kind <= TERM_OPAQUE ? root->key.variant : 0;
        Value earlier = memory_load(walk, before, entry_address(entry), hints);
        entry->memory.value =
            widen_value(walk, entry->memory.value, earlier, hash_mix(entry->order, (uint64_t)entry->offset));
    }
}

static bool has_certain_fate(const State *state) {
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_STATUS ? fate(entry) && !(entry->status.flags & STATUS_DOUBTFUL)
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

void join_doubt_differences(State *state, const State *other, Spared spared) {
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
        if (!is_about_fate || entry->term->root == spared.tested || choose(&pairs) != NEITHER)
            continue;
        if (entry_kind(entry) == ENTRY_LIFE)
            entry->life.flags |= LIFE_CHOSEN;
        else if (!(entry->status.flags & spared.flags) &&
                 !((entry->status.flags & STATUS_LOST) && entry->term->id > spared.old_terms))
            entry->status.flags |= STATUS_DOUBTFUL;
    }
}

void join_doubt_if_blurred(State *state, const Term *tested) {
    for (uint32_t i = 0; i < state->count && ((tested->traits & TRAIT_BLURRED) || tested->is_forgotten); i++) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_STATUS && ((entry->status.flags & STATUS_RELEASED) ||
                                                  (tested->is_forgotten && term_is_in(entry->term, STORAGE_HEAP))))
            entry->status.flags |= STATUS_DOUBTFUL;
        else if (entry_kind(entry) == ENTRY_LIFE)
            entry->life.flags |= LIFE_CHOSEN;
    }
}
