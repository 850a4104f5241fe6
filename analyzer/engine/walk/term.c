#include "engine/walk/term.h"

Terms terms_new(Arena *arena, Cells *cells) {
    return (Terms){interner_new(arena, sizeof(TermKey), sizeof(Term)), cells, 0, 0};
}

static unsigned own_traits(const TermKey *key) {
    bool is_blurred = key->kind <= TERM_OPAQUE && (key->variant & HINT_BLURRED);
    unsigned traits = is_blurred ? TRAIT_BLURRED | TRAIT_MURKY : 0;
    switch (key->kind) {
    case TERM_PARAMETER:
        return TRAIT_INPUT;
    case TERM_LOAD:
        return TRAIT_MURKY | TRAIT_READS_MEMORY |
               (key->instance               ? TRAIT_BLURRED
                : key->left->root->is_outer ? TRAIT_INPUT
                                            : 0);
    case TERM_OPAQUE:
        return traits | ((key->variant & HINT_HARMLESS) ? 0 : TRAIT_MURKY);
    default:
        return traits;
    }
}

static bool is_outer(const TermKey *key) {
    if (key->kind == TERM_STORAGE)
        return ((const Storage *)key->subject)->kind == STORAGE_STATIC;
    if (key->kind == TERM_LOAD)
        return key->instance == 0 && key->left->root->is_outer;
    return key->kind == TERM_PARAMETER;
}

static void derive(Term *term) {
    const TermKey *key = &term->key;
    term->root = key->kind == TERM_SUM && key->left ? key->left->root : term;
    term->kin = term;
    term->loads = key->kind == TERM_LOAD ? key->left->root->loads + 1 : 0;
    term->is_outer = is_outer(key);
    term->traits = own_traits(key);
    term->node = key->kind == TERM_OPAQUE || key->kind == TERM_LOAD ? key->cell : 0;
    term->hash = hash_mix(hash_mix(key->kind, key->instance), hash_mix(key->left_offset, (uintptr_t)key->subject));
    const Term *operands[] = {key->left, key->right};
    /* A block's size is no part of its address. */
    for (size_t i = 0; i < G_N_ELEMENTS(operands) && key->kind != TERM_STORAGE; i++) {
        if (!operands[i])
            continue;
        term->traits |= operands[i]->traits;
        term->depth = MAX(term->depth, operands[i]->depth + 1);
        term->hash = hash_mix(term->hash, operands[i]->hash);
    }
}

Term *term_make(Terms *terms, TermKey key) {
    bool is_new = false;
    Term *term = interner_intern(terms->interner, &key, &is_new);
    if (is_new) {
        term->id = ++terms->count;
        derive(term);
    }
    return term;
}

static Value opaque(Terms *terms, uint64_t instance, CellId cell, int64_t low, int64_t high, unsigned hints) {
    return value_of(term_make(terms, (TermKey){.kind = TERM_OPAQUE,
                                               .variant = hints,
                                               .instance = instance,
                                               .cell = cell,
                                               .left_offset = low,
                                               .right_offset = high}));
}

Value term_opaque(Terms *terms, uint64_t instance, CellId cell, unsigned hints) {
    return opaque(terms, instance, cell, INT64_MIN, INT64_MAX, hints);
}

Value term_bounded(Terms *terms, uint64_t instance, int64_t low, int64_t high, unsigned hints) {
    return opaque(terms, instance, 0, low, high, hints);
}

Value term_function(Terms *terms, Function *function) {
    return value_of(term_make(terms, (TermKey){.kind = TERM_FUNCTION, .subject = function}));
}

CellId term_node(Terms *terms, Term *term) {
    if (term->node)
        return term->node;
    if (term_is(term, TERM_LOAD))
        term->node = value_place(terms, value_of(term->key.left));
    else if (term_is(term, TERM_PARAMETER))
        term->node = cells_input(terms->cells, (Function *)term->key.subject, (uint32_t)term->key.instance);
    else
        term->node = cells_add(terms->cells, 1);
    if (term_is(term, TERM_PARAMETER))
        terms->passed_inputs |= 1ULL << (term->key.instance % 64);
    return term->node;
}

CellId value_place(Terms *terms, Value address) {
    if (address.place || !address.term)
        return address.place;
    const Storage *storage = term_storage(address.term->root);
    if (storage && storage->global)
        return cells_global(terms->cells, storage->global);
    /* The results of one call in an allocator are different arrays to its different callers. */
    Term *root = address.term->root;
    if (term_is(root, TERM_OPAQUE) && root->node && root->node == root->key.cell) {
        root->node = cells_add(terms->cells, 1);
        cells_edge(terms->cells, (Edge){.from = root->key.cell, .to = root->node});
    }
    return cells_contents(terms->cells, term_node(terms, root));
}

unsigned hints_for_type(const Type *type) {
    if (type_is(type, IR_TYPE_INTEGER))
        return type->ir->size >= type->program->pointer_size ? HINT_WIDE : 0;
    return type_is(type, IR_TYPE_OTHER) || type_is(type, IR_TYPE_VOID) ? 0 : HINT_POINTER;
}
