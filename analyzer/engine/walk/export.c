#include "engine/walk/export.h"

/* Each term of the walk that the summary mentions, and its copy. */
typedef struct {
    Walk *walk;
    Term **used;     /* by the walk's id */
    uint32_t *index; /* the same, into `copies` */
    Term *copies;    /* NULL while the terms are still being gathered */
    uint32_t count;
} Exporter;

static Term *export_term(Exporter *exporter, Term *term) {
    if (!term)
        return NULL;
    if (exporter->copies)
        return &exporter->copies[exporter->index[term->id]];
    if (!exporter->used[term->id]) {
        exporter->used[term->id] = term;
        exporter->count++;
        export_term(exporter, term->key.left);
        export_term(exporter, term->key.right);
    }
    return term;
}

static void export_state(Exporter *exporter, State *state) {
    state->registers[0].term = export_term(exporter, state->registers[0].term);
    for (uint32_t i = 0; i < state->count; i++) {
        Entry *entry = &state->entries[i];
        entry->term = export_term(exporter, entry->term);
        if (entry_kind(entry) == ENTRY_MEMORY)
            entry->memory.value.term = export_term(exporter, entry->memory.value.term);
        else if (entry_kind(entry) == ENTRY_STATUS)
            entry->status.heir = export_term(exporter, entry->status.heir);
    }
}

/* Gathers the terms on the first run, and swaps them for their copies on the second. */
static void export_all(Exporter *exporter, State *outcomes, Effect *effects, Want *wants, const Summary *summary) {
    for (uint32_t i = 0; i < summary->outcome_count + (summary->merged != NULL); i++)
        export_state(exporter, &outcomes[i]);
    for (uint32_t i = 0; i < summary->effect_count; i++) {
        Effect *effect = &effects[i];
        effect->value.term = export_term(exporter, effect->value.term);
        effect->target.term = export_term(exporter, effect->target.term);
        for (uint32_t k = 0; k < effect->condition_count; k++)
            effect->conditions[k].test = export_term(exporter, effect->conditions[k].test);
    }
    for (uint32_t i = 0; i < summary->want_count; i++)
        wants[i].value.term = export_term(exporter, wants[i].value.term);
}

static void copy_terms(Exporter *exporter) {
    exporter->copies = arena_reserve(exporter->walk->program->arena, exporter->count * sizeof(Term));
    uint32_t count = 0;
    for (uint32_t id = 1; count < exporter->count; id++) {
        const Term *term = exporter->used[id];
        if (!term)
            continue;
        exporter->index[id] = count;
        Term *copy = &exporter->copies[count];
        *copy = *term;
        copy->id = count++;
        copy->key.left = export_term(exporter, term->key.left);
        copy->key.right = export_term(exporter, term->key.right);
        copy->root = export_term(exporter, term->root);
    }
}

static State keep_state(Arena *arena, const State *state) {
    State kept = *state;
    kept.registers = arena_copy(arena, state->registers, sizeof(Value));
    kept.entries = arena_copy(arena, state->entries, state->count * sizeof(Entry));
    return kept;
}

static bool returns_bytes(const Walk *walk) {
    const Type *result = walk_type(walk, walk->function->ir->result);
    return type_is(result, IR_TYPE_POINTER) &&
           (type_is(type_element(result), IR_TYPE_VOID) || type_has(type_element(result), IR_TYPE_CHARACTER));
}

static bool writes(const State *outcome, bool (*is_wanted)(const Entry *, Value), Value result) {
    for (uint32_t i = 0; i < outcome->count; i++)
        if (entry_kind(&outcome->entries[i]) == ENTRY_MEMORY && is_wanted(&outcome->entries[i], result))
            return true;
    return false;
}

static bool is_header(const Entry *memory, Value result) {
    return memory->term == result.term && memory->offset < result.offset;
}

static bool is_advanced_by_size(const Entry *memory, Value result) {
    (void)result;
    Value value = memory->memory.value;
    return memory->term->root->is_outer && value.is_stepped && term_is(value.term, TERM_SUM) &&
           (value.term->traits & TRAIT_INPUT);
}

/* Notes an allocator's kind: one that puts a header in front founds a family, and one that moves a cursor by the size
 * asked for is an arena. */
static void recognise_allocator(Walk *walk, const State *outcome) {
    Value result = outcome->registers[0];
    if (!result.term || walk->function->is_model)
        return;
    if (returns_bytes(walk) && !term_is(result.term->root, TERM_STORAGE) &&
        writes(outcome, is_advanced_by_size, result))
        walk->function->is_arena = true;
    const Type *pointee = type_element(walk_type(walk, walk->function->ir->result));
    if (!term_is_in(result.term, STORAGE_HEAP) || result.offset <= term_storage(result.term)->header_size ||
        term_storage(result.term)->object || !(type_is(pointee, IR_TYPE_VOID) || writes(outcome, is_header, result)))
        return;
    Storage founded = *term_storage(result.term);
    founded.founder = walk->function;
    founded.header_size = result.offset;
    result.term->key.subject = facts_storage(&walk->engine->facts, founded);
}

const Summary *export_summary(Walk *walk) {
    Arena *arena = walk->program->arena;
    Summary *summary = ARENA_NEW(arena, Summary, 1);
    *summary = (Summary){.return_count = walk->returned.count,
                         .outcome_count = walk->returned.count + walk->thrown.count,
                         .effect_count = walk->effects->len,
                         .want_count = walk->want_count,
                         .work = walk->work,
                         .passed_inputs = walk->terms.passed_inputs,
                         .counters = walk->counters,
                         .flags = walk->flags};
    State *outcomes = arena_reserve(arena, (summary->outcome_count + 1) * sizeof(State));
    if (walk->merged) {
        outcomes[summary->outcome_count] = keep_state(arena, walk->merged);
        summary->merged = &outcomes[summary->outcome_count];
    }
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        outcomes[i] = keep_state(arena, i < summary->return_count ? walk->returned.states[i]
                                                                  : walk->thrown.states[i - summary->return_count]);
    Effect *effects = arena_copy(arena, walk->effects->data, summary->effect_count * sizeof(Effect));
    Want *wants = arena_copy(arena, walk->wants, summary->want_count * sizeof(Want));

    Exporter exporter = {walk, ARENA_NEW(walk->arena, Term *, walk->terms.count + 1),
                         arena_reserve(walk->arena, (walk->terms.count + 1) * sizeof(uint32_t)), NULL, 0};
    export_all(&exporter, outcomes, effects, wants, summary);
    copy_terms(&exporter);
    export_all(&exporter, outcomes, effects, wants, summary);
    for (uint32_t i = 0; i < summary->return_count; i++)
        recognise_allocator(walk, &outcomes[i]);
    summary->terms = exporter.copies;
    summary->term_count = exporter.count;
    summary->outcomes = outcomes;
    summary->effects = effects;
    summary->wants = wants;
    return summary;
}
