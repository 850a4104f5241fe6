#include "engine/walk/memory.h"

#include "engine/walk/conditions.h"
#include "engine/walk/globals.h"

/* Longer chains of loads are left to the cells. */
enum { DEEPEST_LOAD = 7 };

static bool covers(const Entry *fill, int64_t offset) {
    return offset >= fill->offset && (uint64_t)offset - (uint64_t)fill->offset < (uint64_t)fill->fill.size;
}

Value memory_unknown(Walk *walk, Value address, uint64_t epoch, unsigned hints) {
    if (!address.term || address.term->depth >= DEEPEST_LOAD)
        return term_opaque(&walk->terms,
                           walk_instance(walk, hash_mix(address.term ? address.term->id : 0, address.offset)),
                           value_place(&walk->terms, address), hints | HINT_BLURRED);
    return value_of(term_make(&walk->terms, (TermKey){.kind = TERM_LOAD,
                                                      .variant = hints,
                                                      .left = address.term,
                                                      .left_offset = address.offset,
                                                      .cell = address.place,
                                                      .instance = epoch}));
}

/* Whether an entry may be the same scalar as the address, under an index that is not known to differ. */
static bool may_overlap(const Entry *entry, Value address) {
    return entry->term != address.term && entry->memory.place == address.place;
}

static void escape_term(Walk *walk, State *state, Term *term);

/* Lets escape the pointers that an unknown index may select, and returns an epoch for them; 0 if there are none. */
static uint64_t escape_overlapping(Walk *walk, State *state, Value address, bool removes) {
    uint64_t epoch = 0;
    Span span = state_span(state, ENTRY_MEMORY, address.term->root);
    for (uint32_t i = span.end - span.begin; i-- > 0;) {
        Entry *entry = &state->entries[span.begin + i];
        if (!may_overlap(entry, address))
            continue;
        Term *held = entry->memory.value.term;
        epoch = hash_mix(epoch, hash_mix(held ? held->id : 0, entry->memory.value.offset)) | 1U;
        if (removes)
            state_remove(state, entry);
        escape_term(walk, state, held);
        span = state_span(state, ENTRY_MEMORY, address.term->root);
    }
    return epoch;
}

static const Entry *innermost_fill(const State *state, Value address) {
    const Entry *innermost = NULL;
    Span span = state_span(state, ENTRY_FILL, address.term->root);
    for (uint32_t i = span.begin; i < span.end; i++)
        if (covers(&state->entries[i], address.offset))
            innermost = &state->entries[i];
    return innermost;
}

Value memory_load(Walk *walk, State *state, Value address, unsigned hints) {
    Term *root = value_root(address);
    if (!root)
        return memory_unknown(walk, address, 0, hints);
    const Entry *known = state_find(state, ENTRY_MEMORY, address.term, address.offset);
    if (known)
        return known->memory.value;
    if (address.term->depth >= DEEPEST_LOAD)
        memory_escape(walk, state, address);
    uint64_t epoch = escape_overlapping(walk, state, address, false);
    const Entry *smudge = state_find(state, ENTRY_SMUDGE, root, address.place);
    if (smudge || epoch)
        return memory_unknown(walk, address, smudge ? hash_mix(epoch, smudge->fill.epoch) | 1U : epoch, hints);
    Value initial;
    if (globals_load(walk, address, hints, &initial))
        return initial;
    const Entry *fill = innermost_fill(state, address);
    if (fill && fill->fill.epoch == 0)
        return value_constant(0);
    bool is_uninitialized = term_is(root, TERM_STORAGE) && !root->is_outer;
    return memory_unknown(walk, address, fill ? fill->fill.epoch : is_uninitialized, hints);
}

void memory_blur_place(Walk *walk, State *state, Value address) {
    state_entry(walk->arena, state, ENTRY_SMUDGE, address.term->root, address.place)->fill.epoch =
        walk_instance(walk, 0);
}

void memory_smudge(Walk *walk, State *state, Value address) {
    if (!address.term)
        return;
    Value anywhere = address;
    anywhere.term = value_add(&walk->terms, value_of(address.term->root), walk_unknown(walk, 0, 0), 1, 0).term;
    escape_overlapping(walk, state, anywhere, true);
    memory_blur_place(walk, state, address);
}

void memory_store(Walk *walk, State *state, Value address, Value value) {
    Term *root = value_root(address);
    if (!root || (!term_is(root, TERM_STORAGE) && !root->is_outer) ||
        (value.term && (state_status(state, root) & STATUS_ESCAPED)))
        memory_escape(walk, state, value);
    if (!root)
        return;

    /* A path that writes to a block has got one. */
    if (term_is_in(root, STORAGE_HEAP) && (term_storage(root)->flags & STORAGE_MAY_BE_NULL) &&
        !condition_is_null(state, root))
        condition_assume(walk, state, condition_of(walk, value_of(root), true), (Fact){0});
    if (escape_overlapping(walk, state, address, true))
        memory_blur_place(walk, state, address);
    Entry *entry = state_entry(walk->arena, state, ENTRY_MEMORY, address.term, address.offset);
    entry->memory = (Memory){value, address.place, address.is_stepped};
}

static void fill_at_depth(Walk *walk, State *state, Value address, Fill fill, int depth);

static void lose_value(Walk *walk, State *state, Value value, Fill fill, int depth) {
    if (fill.epoch == 0)
        return;
    escape_term(walk, state, value.term);
    if (fill.is_deep && value_is_pointer(value) && depth < DEEPEST_LOAD)
        fill_at_depth(walk, state, value, (Fill){FILL_ALL_SIZE, fill.epoch, true}, depth + 1);
}

/* Replaces the fills within the new one. Fills nest, the later inside the earlier, unless two start together. */
static void add_fill(Walk *walk, State *state, const Entry *added) {
    Span span = state_span(state, ENTRY_FILL, added->term);
    Fill fill = added->fill;
    for (uint32_t i = span.end; i-- > span.begin;) {
        Entry *entry = &state->entries[i];
        if (!covers(added, entry->offset))
            continue;
        int64_t excess = entry->offset - added->offset + entry->fill.size - added->fill.size;
        if (entry->fill.size != FILL_ALL_SIZE && excess > 0 && (entry->fill.epoch || fill.epoch)) {
            fill.size += excess;
            fill.epoch |= 1U;
        }
        fill.is_deep |= entry->fill.is_deep && fill.epoch;
        state_remove(state, entry);
    }
    state_entry(walk->arena, state, ENTRY_FILL, added->term, added->offset)->fill = fill;
}

static void fill_at_depth(Walk *walk, State *state, Value address, Fill fill, int depth) {
    Term *root = value_root(address);
    if (!root || term_is(root, TERM_FUNCTION) || term_is_in(root, STORAGE_LITERAL))
        return;
    /* The offsets of a real object are far smaller than these bounds, which keep the arithmetic from overflowing. */
    bool is_whole = fill.size <= 0 || fill.size > INT32_MAX || address.offset < INT32_MIN || address.offset > INT32_MAX;
    if (address.term != root) {
        is_whole = true;
        fill.epoch = fill.epoch ? fill.epoch : walk_instance(walk, 0);
    }
    fill.size = is_whole ? FILL_ALL_SIZE : fill.size;
    const Entry added = {.term = root, .offset = is_whole ? FILL_ALL_OFFSET : address.offset, .fill = fill};
    const Entry *present = state_find(state, ENTRY_FILL, root, added.offset);
    if (depth > 0 && present && present->fill.epoch == fill.epoch)
        return;
    add_fill(walk, state, &added);
    if (is_whole)
        state_remove_span(state, state_span(state, ENTRY_SMUDGE, root));
    for (Span span = state_span(state, ENTRY_MEMORY, root); span.begin < span.end;) {
        Entry *entry = &state->entries[span.begin++];
        if (!covers(&added, entry->offset))
            continue;
        Value lost = entry->memory.value;
        state_remove(state, entry);
        lose_value(walk, state, lost, fill, depth);
        span = state_span(state, ENTRY_MEMORY, root);
    }
}

void memory_fill(Walk *walk, State *state, Value address, Fill fill) {
    fill_at_depth(walk, state, address, fill, 0);
}

void memory_drop(State *state, const Term *root) {
    state_remove_span(state,
                      (Span){state_span(state, ENTRY_FILL, root).begin, state_span(state, ENTRY_MEMORY, root).end});
}

static bool can_escape(const Term *term) {
    const Storage *storage = term_storage(term);
    if (storage)
        return storage->kind != STORAGE_LITERAL && storage->kind != STORAGE_STATIC;
    return term->is_outer &&
           term_has_hint(term, term_is(term, TERM_PARAMETER) ? HINT_POINTER | HINT_WIDE : HINT_POINTER);
}

static void escape_term(Walk *walk, State *state, Term *term) {
    if (term_is(term, TERM_SUM) || (term_is(term, TERM_BINARY) && !term->key.subject)) {
        escape_term(walk, state, term->key.left);
        escape_term(walk, state, term->key.right);
    } else if (term && can_escape(term) && !(state_status(state, term) & STATUS_ESCAPED)) {
        state_flag(walk->arena, state, term, STATUS_ESCAPED);
        memory_escape_contents(walk, state, term);
    }
}

void memory_escape_contents(Walk *walk, State *state, const Term *root) {
    Span span = state_span(state, ENTRY_MEMORY, root);
    for (uint32_t i = 0; span.begin + i < span.end; i++) {
        uint32_t count = state->count;
        escape_term(walk, state, state->entries[span.begin + i].memory.value.term);
        if (state->count != count)
            span = state_span(state, ENTRY_MEMORY, root);
    }
}

void memory_escape(Walk *walk, State *state, Value value) {
    escape_term(walk, state, value.term);
}

void memory_clobber(Walk *walk, State *state, Value value, int64_t size) {
    memory_escape(walk, state, value);
    memory_fill(walk, state, value, (Fill){size, walk_instance(walk, 0), true});
}

void memory_run_unknown_code(Walk *walk, State *state) {
    walk->flags |= SUMMARY_RUNS_UNKNOWN_CODE;
    uint64_t epoch = walk_instance(walk, 0);
    for (uint32_t i = 0; i < state->count; i++) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) != ENTRY_MEMORY && entry_kind(entry) != ENTRY_FILL)
            continue;
        Term *root = entry->term->root;
        bool is_exposed =
            term_is(root, TERM_STORAGE) && (root->is_outer || (state_status(state, root) & STATUS_ESCAPED));
        if (entry_kind(entry) == ENTRY_FILL) {
            entry->fill.epoch = is_exposed && !entry->fill.epoch ? epoch : entry->fill.epoch;
            continue;
        }
        Value held = entry->memory.value;
        /* Flags and counters are what callbacks change; a pointer is more useful kept. */
        if (is_exposed && !value_is_pointer(held))
            entry->memory.value = memory_unknown(walk, entry_address(entry), epoch, HINT_WIDE);
        if (is_exposed || root->is_outer)
            memory_escape(walk, state, held);
    }
}

static Term *busiest_root(const State *state, uint32_t *most) {
    Term *busiest = NULL;
    *most = 0;
    for (uint32_t i = 0, run = 0; i < state->count; i++) {
        const Entry *entry = &state->entries[i];
        run = i > 0 && entry_root_id(entry) == entry_root_id(entry - 1) ? run : 0;
        run += entry_kind(entry) >= ENTRY_FILL && entry_kind(entry) <= ENTRY_MEMORY;
        if (run > *most) {
            *most = run;
            busiest = entry->term->root;
        }
    }
    return busiest;
}

/* The input or global that a chain of loads starts from. */
static Term *anchor_of(Term *term) {
    while (term_is(term->root, TERM_LOAD))
        term = term->root->key.left;
    return term->root;
}

static void fold_into_anchors(Walk *walk, State *state, uint32_t most) {
    for (uint32_t i = state->count; i-- > 0 && state->count > most;) {
        const Entry entry = state->entries[MIN(i, state->count - 1)];
        Term *root = entry.term->root;
        if (entry_kind(&entry) == ENTRY_FACT || !root->is_outer || term_is(root, TERM_PARAMETER))
            continue;
        state_remove(state, &state->entries[MIN(i, state->count - 1)]);
        if (entry_kind(&entry) == ENTRY_MEMORY)
            memory_escape(walk, state, entry.memory.value);
        if (term_is(anchor_of(root), TERM_PARAMETER))
            memory_clobber(walk, state, value_of(anchor_of(root)), FILL_ALL_SIZE);
        else
            walk->flags |= SUMMARY_RUNS_UNKNOWN_CODE;
        walk->flags |= entry_kind(&entry) == ENTRY_LIFE ? SUMMARY_DESTROYS_UNKNOWN : 0;
    }
}

void memory_shrink(Walk *walk, State *state, uint32_t most) {
    for (uint32_t tries = state->count; state->count > most && tries > 0; tries--) {
        uint32_t held = 0;
        Term *root = busiest_root(state, &held);
        if (held < 3)
            break;
        memory_fill(walk, state, value_of(root), (Fill){FILL_ALL_SIZE, walk_instance(walk, root->id), false});
    }
    fold_into_anchors(walk, state, most);
}

Type *memory_pointee_type(const Walk *walk, const Term *root) {
    const Storage *storage = term_storage(root);
    if (storage)
        return storage->object ? storage->object->type : storage->type;
    const IrFunction *ir = walk->function->ir;
    if (term_is(root, TERM_PARAMETER) && root->key.instance < ir->parameter_count)
        return walk->function->unit ? type_element(walk_type(walk, ir->parameters[root->key.instance].type))
                                    : walk_type(walk, ir->owner);
    const Type *field = term_is(root, TERM_LOAD) ? walk_cell(walk, root->key.cell)->type : NULL;
    return field ? type_element(field) : NULL;
}
