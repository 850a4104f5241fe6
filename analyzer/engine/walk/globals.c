#include "engine/walk/globals.h"

#include "engine/link/classify.h"
#include "engine/link/globals.h"
#include "engine/walk/summaries.h"

/* Only addresses that mean the same in every walk can be taken over. */
static bool import_value(Walk *walk, Value stored, Value *value) {
    const Term *term = stored.term;
    if (term && !term_is(term, TERM_FUNCTION) && !term_is_in(term, STORAGE_STATIC) &&
        !term_is_in(term, STORAGE_LITERAL))
        return false;
    *value = stored;
    value->term = term ? term_make(&walk->terms, term->key) : NULL;
    return true;
}

static bool find_initial_value(Walk *walk, const State *outcome, Value address, Value *value) {
    bool is_zero = true;
    for (uint32_t i = 0; i < outcome->count; i++) {
        const Entry *entry = &outcome->entries[i];
        if (entry_kind(entry) == ENTRY_FACT || entry->term->root->key.subject != address.term->key.subject)
            continue;
        bool is_exact = entry->term == entry->term->root;
        if (entry_kind(entry) == ENTRY_MEMORY && is_exact && entry->offset == address.offset)
            return import_value(walk, entry->memory.value, value);
        is_zero &=
            is_exact && entry_kind(entry) != ENTRY_SMUDGE && !(entry_kind(entry) == ENTRY_FILL && entry->fill.epoch);
    }
    *value = value_constant(0);
    return is_zero;
}

bool globals_load(Walk *walk, Value address, unsigned hints, Value *value) {
    const Storage *storage = term_storage(address.term);
    const Global *global = storage ? storage->global : NULL;
    if (!global)
        return false;
    if (!(global->ir->flags & IR_GLOBAL_DEFINED) && (hints & HINT_POINTER)) {
        Function *known = classify_named_function(walk->program, global->ir->name);
        if (known)
            *value = term_function(&walk->terms, known);
        return known != NULL;
    }
    if (!global_is_fixed(global))
        return false;
    if (!global->ir->initializer) {
        *value = value_constant(0);
        return true;
    }
    Function *initializer = program_function(walk->program, global->ir->initializer, global->unit);
    const Summary *summary = initializer ? summary_of(walk->engine, initializer) : NULL;
    return summary && summary->return_count == 1 && find_initial_value(walk, &summary->outcomes[0], address, value);
}
