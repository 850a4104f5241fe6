/* Symbolic values. A term names something by how it came about, and is interned, so two paths that compute the same
 * thing hold the same term. Integers and pointers are alike: a term plus a constant. */
#pragma once

#include "engine/cells/cells.h"

typedef enum {
    TERM_PARAMETER, /* instance: its index */
    TERM_LOAD,      /* what memory at left + left_offset held: on entry, or after the unknown write `instance` */
    TERM_OPAQUE,    /* anything from left_offset to right_offset; `cell` says where it may come from */
    TERM_STORAGE,   /* the start of the Storage `subject`, of left + left_offset bytes */
    TERM_FUNCTION,  /* the Function `subject` */
    TERM_SUM,       /* left + right * right_offset; left may be NULL */
    TERM_BINARY,    /* the IrOperator `variant`, or the pure Function `subject`, on left and right with their offsets */
    TERM_TEST,      /* whether left relates to right_offset as the Relation `variant` says */
} TermKind;

/* Negating a relation flips its lowest bit. */
typedef enum { RELATION_EQUAL, RELATION_NOT_EQUAL, RELATION_LESS, RELATION_AT_LEAST } Relation;

/* The `variant` of parameters, loads and opaque terms. */
enum {
    HINT_POINTER = 1 << 0,
    HINT_WIDE = 1 << 1,     /* an integer that could carry a pointer */
    HINT_BLURRED = 1 << 2,  /* stands for values that were once known */
    HINT_HARMLESS = 1 << 3, /* cannot depend on how any pointer was obtained */
};

/* What holds for a term or for any of its operands. */
enum {
    TRAIT_INPUT = 1 << 0, /* a caller may know more */
    TRAIT_BLURRED = 1 << 1,
    TRAIT_MURKY = 1 << 2, /* may record how a pointer was obtained */
    TRAIT_READS_MEMORY = 1 << 3,
};

typedef struct Term Term;

INTERNED_KEYS_BEGIN
typedef struct {
    Term *left, *right;
    int64_t left_offset, right_offset;
    const void *subject;
    uint64_t instance;
    CellId cell; /* of a load: the field or global that it reads, if the address says so */
    uint16_t kind, variant;
} TermKey;
INTERNED_KEYS_END

struct Term {
    TermKey key;
    Term *root; /* the base of a sum, else the term itself */
    Term *kin;  /* stands for all the blocks that one instruction gets from one allocation; else the term itself */
    const Object *object; /* that a new expression made in a block from an operator new with a body */
    uint64_t hash;        /* equal in every walk of a function */
    uint32_t id;          /* from 1, above those of its operands */
    uint32_t stamp;
    CellId node; /* see term_node */
    uint8_t traits, depth;
    uint8_t loads;          /* how many lead to it from a root that is none */
    bool is_outer;          /* reached from the inputs and globals by loads and offsets alone */
    bool is_ever_kept;      /* of a kin: some path releases or returns such a block, or lets it escape */
    bool is_ever_used;      /* written through, or given to the library */
    bool is_forgotten;      /* a join has lost what some path knew of it */
    bool is_ever_null;      /* some path has assumed so */
    bool is_ever_destroyed; /* storage in which some path destroys an object */
};

typedef struct {
    Term *term; /* NULL for a constant */
    int64_t offset;
    const Trail *travels;
    CellId place;    /* the field or global that this address points into; 0 if only the term says */
    bool is_stepped; /* made by adding to another value, as a loop counter is */
} Value;

typedef struct {
    Interner *interner;
    Cells *cells;
    uint32_t count;
    uint64_t passed_inputs; /* a bit for each parameter whose cell was asked for */
} Terms;

Terms terms_new(Arena *arena, Cells *cells);
Term *term_make(Terms *terms, TermKey key);
Value term_opaque(Terms *terms, uint64_t instance, CellId cell, unsigned hints);
/* An integer from `low` to `high`. */
Value term_bounded(Terms *terms, uint64_t instance, int64_t low, int64_t high, unsigned hints);
Value term_function(Terms *terms, Function *function);

/* The cell that a term's value comes from; for storage and opaque terms with none, one of its own. */
CellId term_node(Terms *terms, Term *term);
/* The cell that an address points into. */
CellId value_place(Terms *terms, Value address);

static inline Value value_constant(int64_t number) {
    return (Value){.offset = number};
}

static inline Value value_of(Term *term) {
    return (Value){.term = term};
}

/* Arithmetic wraps, as the hardware's does. */
static inline Value value_moved(Value value, int64_t distance) {
    value.offset = (int64_t)((uint64_t)value.offset + (uint64_t)distance);
    return value;
}

static inline bool value_same(Value a, Value b) {
    return a.term == b.term && a.offset == b.offset;
}

static inline Term *value_root(Value value) {
    return value.term ? value.term->root : NULL;
}

static inline bool term_is(const Term *term, TermKind kind) {
    return term && term->key.kind == kind;
}

static inline const Storage *term_storage(const Term *term) {
    return term && term->key.kind == TERM_STORAGE ? term->key.subject : NULL;
}

static inline bool term_is_in(const Term *term, StorageKind kind) {
    return term_is(term, TERM_STORAGE) && term_storage(term)->kind == kind;
}

/* Storage or a function. */
static inline bool term_is_concrete(const Term *term) {
    return term_is(term, TERM_STORAGE) || term_is(term, TERM_FUNCTION);
}

static inline bool term_has_hint(const Term *term, unsigned hints) {
    return term && term->key.kind <= TERM_OPAQUE && (term->key.variant & hints);
}

static inline bool value_is_pointer(Value value) {
    return term_is_concrete(value_root(value)) || term_has_hint(value_root(value), HINT_POINTER);
}

unsigned hints_for_type(const Type *type);
