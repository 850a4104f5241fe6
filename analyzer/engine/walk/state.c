#include "engine/walk/state.h"

enum { SPARE_ENTRIES = 4 };

State *state_new(Arena *arena, uint32_t register_count) {
    State *state = ARENA_NEW(arena, State, 1);
    state->registers = ARENA_NEW(arena, Value, register_count);
    state->register_count = register_count;
    return state;
}

static void move_entries(Arena *arena, State *state, uint32_t capacity) {
    Entry *entries = arena_reserve(arena, capacity * sizeof(Entry));
    state->entries = state->count ? memcpy(entries, state->entries, state->count * sizeof(Entry)) : entries;
    state->capacity = capacity;
}

State *state_copy(Arena *arena, const State *state) {
    State *copy = arena_copy(arena, state, sizeof *state);
    copy->registers = arena_copy(arena, state->registers, state->register_count * sizeof(Value));
    move_entries(arena, copy, state->count + SPARE_ENTRIES);
    return copy;
}

static uint64_t order_of(const Term *root, EntryKind kind, uint32_t term_id) {
    return ((uint64_t)root->id << 32U) + ((uint64_t)kind << 28U) + term_id;
}

static Entry key_of(EntryKind kind, const Term *term, int64_t offset) {
    return (Entry){.order = order_of(kind == ENTRY_FACT ? term->key.left : term->root, kind, term->id),
                   .offset = offset};
}

static uint32_t first_not_before(const State *state, uint64_t order, int64_t offset) {
    uint32_t low = 0, high = state->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const Entry *entry = &state->entries[middle];
        if (entry->order < order || (entry->order == order && entry->offset < offset))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Entry *state_find(const State *state, EntryKind kind, const Term *term, int64_t offset) {
    const Entry key = key_of(kind, term, offset);
    uint32_t at = first_not_before(state, key.order, offset);
    return at < state->count && entry_compare(&state->entries[at], &key) == 0 ? &state->entries[at] : NULL;
}

Entry *state_entry(Arena *arena, State *state, EntryKind kind, Term *term, int64_t offset) {
    Entry key = key_of(kind, term, offset);
    uint32_t at = first_not_before(state, key.order, offset);
    if (at < state->count && entry_compare(&state->entries[at], &key) == 0)
        return &state->entries[at];
    if (state->count == state->capacity)
        move_entries(arena, state, state->capacity * 2 + SPARE_ENTRIES);
    Entry *entry = &state->entries[at];
    memmove(entry + 1, entry, (state->count++ - at) * sizeof(Entry));
    memset(entry, 0, sizeof *entry);
    entry->order = key.order;
    entry->offset = offset;
    entry->term = term;
    return entry;
}

void state_remove(State *state, Entry *entry) {
    uint32_t at = (uint32_t)(entry - state->entries);
    state_remove_span(state, (Span){at, at + 1});
}

Span state_span(const State *state, EntryKind kind, const Term *root) {
    Span span = {first_not_before(state, order_of(root, kind, 0), INT64_MIN), 0};
    uint64_t past = order_of(root, kind + 1, 0);
    for (span.end = span.begin; span.end < state->count && state->entries[span.end].order < past;)
        span.end++;
    return span;
}

void state_remove_span(State *state, Span span) {
    if (span.begin == span.end)
        return;
    memmove(&state->entries[span.begin], &state->entries[span.end], (state->count - span.end) * sizeof(Entry));
    state->count -= span.end - span.begin;
}

uint32_t state_status(const State *state, const Term *root) {
    const Entry *entry = state_find(state, ENTRY_STATUS, root, 0);
    return entry ? entry->status.flags : 0;
}

void state_flag(Arena *arena, State *state, Term *root, uint32_t flags) {
    state_entry(arena, state, ENTRY_STATUS, root, 0)->status.flags |= flags;
    root->kin->is_ever_kept |= (flags & (STATUS_RELEASED | STATUS_ESCAPED | STATUS_SPOILED)) != 0;
}

void states_add(Arena *arena, States *list, State *state) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 4;
        State **grown = arena_reserve(arena, list->capacity * sizeof(State *));
        for (uint32_t i = 0; i < list->count; i++)
            grown[i] = list->states[i];
        list->states = grown;
    }
    list->states[list->count++] = state;
}
