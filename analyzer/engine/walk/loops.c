#include "engine/walk/loops.h"

#include "engine/walk/compare.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"

enum { MOST_CONCRETE_ROUNDS = 9, SHORTEST_BUFFER = 64 };

/* The guards of one round end with it, and an input that it released may be another one in the next. */
void loop_end_round(State *state, const State *entered, uint32_t loop_end) {
    uint32_t *guards[] = {&state->guards.settled, &state->guards.hidden, &state->guards.murky, &state->guards.blurred,
                          &state->guards.contested};
    const uint32_t outer[] = {entered->guards.settled, entered->guards.hidden, entered->guards.murky,
                              entered->guards.blurred, entered->guards.contested};
    for (size_t i = 0; i < G_N_ELEMENTS(guards); i++)
        *guards[i] = *guards[i] <= loop_end + 1 ? outer[i] : *guards[i];
    for (uint32_t i = 0; i < state->count; i++) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_FACT && entry->fact.closes_at <= loop_end + 1) {
            const Entry *before = state_find(entered, ENTRY_FACT, entry->term, 0);
            entry->fact.closes_at = before ? before->fact.closes_at : 0;
        } else if (entry_kind(entry) == ENTRY_STATUS && term_is(entry->term, TERM_LOAD) &&
                   (entry->status.flags & STATUS_RELEASED)) {
            entry->status.flags |= STATUS_DOUBTFUL;
        } else if (entry_kind(entry) == ENTRY_LIFE && term_is(entry->term->root, TERM_LOAD) &&
                   (entry->life.flags & LIFE_DESTROYED)) {
            entry->life.flags |= LIFE_CHOSEN;
        }
    }
}

/* Whether a loop's exact rounds can matter: it handles blocks or objects, or moves a pointer. */
static bool handles_lives(const State *state) {
    for (uint32_t i = 0; i < state->register_count; i++)
        if (state->registers[i].is_stepped && value_is_pointer(state->registers[i]) &&
            state->registers[i].offset <= SHORTEST_BUFFER)
            return true;
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_LIFE || (entry_kind(entry) == ENTRY_MEMORY &&
                                                (value_is_known_pointer(entry->memory.value) ||
                                                 (entry->memory.is_indexed && term_is_in(entry->term, STORAGE_STACK) &&
                                                  value_is_pointer(entry->memory.value)))))
            return true;
    }
    return false;
}

/* A loop that disposes of the caller's elements gets an exact outcome for one element. */
static bool ends_input(const State *state, uint32_t old_terms) {
    for (uint32_t i = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        bool ends = entry_kind(entry) == ENTRY_LIFE ||
                    (entry_kind(entry) == ENTRY_STATUS && (entry->status.flags & STATUS_RELEASED));
        if (ends && entry->term->root->is_outer && entry->term->root->id > old_terms)
            return true;
    }
    return false;
}

bool loop_wants_exact_round(const State *state, uint32_t rounds, bool is_decided, uint32_t old_terms) {
    return is_decided ? rounds < MOST_CONCRETE_ROUNDS && handles_lives(state)
                      : rounds == 0 && ends_input(state, old_terms);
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
        if (!entry || (pairs.right && compare_entries(&pairs) != NEITHER))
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

/* A pointer that was only copied in the round, however it was computed before, is no cursor. */
static bool was_held(const State *before, Value value) {
    for (uint32_t i = 0; i < before->register_count; i++)
        if (value_same(before->registers[i], value) && value_is_pointer(value))
            return true;
    return false;
}

void loop_widen(Walk *walk, State *state, State *before) {
    spread_over_arrays(walk, state, before);
    for (uint32_t i = 0; i < state->register_count; i++) {
        Value value = state->registers[i];
        if (follows_links(value, before->registers[i])) {
            memory_escape(walk, state, value);
            state->registers[i] = term_opaque(&walk->terms, walk_instance(walk, i),
                                              term_node(&walk->terms, value.term->root), HINT_POINTER | HINT_BLURRED);
        } else if (value_root(value) == value_root(before->registers[i]) || !was_held(before, value)) {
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
