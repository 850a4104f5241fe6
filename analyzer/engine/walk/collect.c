#include "engine/walk/collect.h"

#include "engine/walk/conditions.h"

enum { MOST_FACTS = 14 };

static bool mark_term(Walk *walk, Term *term) {
    if (!term || term->stamp == walk->stamp)
        return false;
    term->stamp = walk->stamp;
    /* Neither a value read from a block, nor a comparison or a size, can lead back to the block. */
    if (term_is(term, TERM_SUM) || (term_is(term, TERM_BINARY) && !term->key.subject)) {
        mark_term(walk, term->key.left);
        mark_term(walk, term->key.right);
    }
    return true;
}

bool collect_is_marked(const Walk *walk, const Term *term) {
    return term->stamp == walk->stamp || term->is_outer;
}

static void mark_slots(Walk *walk) {
    const IrBody *body = walk->function->body;
    for (uint32_t i = 0; i < body->slot_count; i++)
        if (walk->slots[i].term && walk->block <= walk->slot_last_block[i])
            walk->slots[i].term->stamp = walk->stamp;
}

void collect_mark(Walk *walk, const State *state, bool is_ending) {
    walk->stamp++;
    for (uint32_t i = 0; i < state->register_count; i++)
        mark_term(walk, state->registers[i].term);
    if (!is_ending && state->count > 0)
        mark_slots(walk);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < state->count; i++) {
            const Entry *entry = &state->entries[i];
            if (entry_kind(entry) != ENTRY_MEMORY)
                continue;
            const Term *root = entry->term->root;
            Term *held = entry->memory.value.term;
            if (held && held->stamp != walk->stamp && collect_is_marked(walk, root))
                changed |= mark_term(walk, held) && !held->is_outer;
        }
    }
}

/* Whether the path can come upon this term again. */
static bool can_recur(const Walk *walk, const Term *term, bool is_ending) {
    if (!term || collect_is_marked(walk, term))
        return true;
    if (term_is(term, TERM_OPAQUE) || term_is(term, TERM_STORAGE))
        return term_is_in(term, STORAGE_LITERAL);
    /* A caller reads memory afresh. */
    if (is_ending && term_is(term, TERM_LOAD))
        return false;
    return can_recur(walk, term->key.left, is_ending) && can_recur(walk, term->key.right, is_ending);
}

static bool is_lost_block(const State *state, const Term *root) {
    return term_is_in(root, STORAGE_HEAP) && !(state_status(state, root) & (STATUS_RELEASED | STATUS_SPOILED));
}

static bool holds_live_object(const State *state, const Term *root) {
    for (Span span = state_span(state, ENTRY_LIFE, root); span.begin < span.end; span.begin++)
        if (!(state->entries[span.begin].life.flags & LIFE_DESTROYED))
            return true;
    return false;
}

static bool is_kept(const Walk *walk, const State *state, const Entry *entry, bool is_ending) {
    if (entry_kind(entry) == ENTRY_FACT) {
        const Term *tested = entry->term->key.left;
        return entry->term->stamp == walk->stamp || can_recur(walk, tested, is_ending) ||
               (!is_ending && is_lost_block(state, tested));
    }
    const Term *root = entry->term->root;
    if (entry_kind(entry) == ENTRY_STATUS && entry->status.heir && collect_is_marked(walk, entry->status.heir))
        return !is_ending || collect_is_marked(walk, root);
    if (is_ending && !term_is(root, TERM_STORAGE) && !root->is_outer)
        return entry_kind(entry) == ENTRY_STATUS && collect_is_marked(walk, root);
    if (term_is(root, TERM_STORAGE) ? collect_is_marked(walk, root) : can_recur(walk, root, is_ending))
        return true;
    if (is_ending)
        return false;
    if (term_is_in(root, STORAGE_STACK))
        return holds_live_object(state, root);
    return is_lost_block(state, root) && (state_find(state, ENTRY_STATUS, root, 0) != NULL);
}

void collect_sweep(Walk *walk, State *state, bool is_ending) {
    bool *keeps = arena_reserve(walk->arena, state->count);
    uint32_t fact_count = 0;
    for (uint32_t i = state->count; i-- > 0;) {
        Entry *entry = &state->entries[i];
        if (entry_kind(entry) == ENTRY_STATUS && !collect_is_marked(walk, entry->term) &&
            is_lost_block(state, entry->term))
            entry->status.flags |= STATUS_LOST;
        bool is_gone = !collect_is_marked(walk, entry->term->root) && entry_kind(entry) != ENTRY_FACT &&
                       (state_status(state, entry->term->root) & STATUS_ESCAPED);
        keeps[i] = !is_gone && is_kept(walk, state, entry, is_ending);
        if (entry_kind(entry) != ENTRY_FACT)
            continue;
        /* The newest terms come last, and their facts are the likeliest to be needed. */
        bool is_excess = keeps[i] && !term_is(entry->term->key.left, TERM_STORAGE) && ++fact_count > MOST_FACTS;
        keeps[i] &= !is_excess;
        if (!keeps[i])
            condition_forget(walk, state, entry, is_excess);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->count; i++)
        if (keeps[i] && kept++ != i)
            state->entries[kept - 1] = state->entries[i];
    state->count = kept;
}

void collect_if_crowded(Walk *walk, State *state) {
    uint32_t facts = 0;
    for (uint32_t i = 0; i < state->count && state->count > 2 * MOST_FACTS; i++)
        facts += entry_kind(&state->entries[i]) == ENTRY_FACT;
    if (facts <= 2 * MOST_FACTS)
        return;
    collect_mark(walk, state, false);
    collect_sweep(walk, state, false);
}
