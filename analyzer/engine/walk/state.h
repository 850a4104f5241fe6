/* What is known on one path: the registers, and one sorted list of entries about memory, blocks, objects and
 * conditions. With a single list, copying, comparing, joining and summarising are each one pass. */
#pragma once

#include "engine/walk/term.h"

/* The entries of one root stand together, in this order. */
typedef enum {
    ENTRY_STATUS, /* of the root */
    ENTRY_FILL,   /* a range of bytes at a constant offset is zero, or unknown */
    ENTRY_SMUDGE, /* the place `offset` is unknown, having been written at an unknown index */
    ENTRY_MEMORY, /* a scalar; overrides the two above */
    ENTRY_LIFE,   /* an object that was constructed or destroyed by hand */
    ENTRY_FACT,   /* a test's outcome; filed under the tested term */
} EntryKind;

enum {
    STATUS_RELEASED = 1 << 0,
    STATUS_ESCAPED = 1 << 1,  /* code or memory that the walk does not follow may hold it */
    STATUS_DOUBTFUL = 1 << 2, /* this path may be one that cannot happen for it */
    STATUS_SPOILED = 1 << 3,  /* already reported */
    STATUS_PROMISED = 1 << 4, /* the release is a shared owner's, and has not happened yet */
    STATUS_SURVIVED = 1 << 5, /* a reallocation of it failed */
    STATUS_COPIED = 1 << 6,   /* an input whose bytes were copied, with whatever they hold */
    STATUS_LOST = 1 << 7,     /* a block that nothing points to, so later tests cannot be about it */
};

enum {
    LIFE_DESTROYED = 1 << 0,
    LIFE_UNCERTAIN = 1 << 1,       /* something that the walk does not follow may have changed it */
    LIFE_DECLARED = 1 << 2,        /* a variable or member, which its scope or owner will destroy */
    LIFE_IMPLICIT = 1 << 3,        /* destroyed by a delete expression */
    LIFE_BEGAN_DESTROYED = 1 << 4, /* the function's first act on it was to destroy it */
    LIFE_CHOSEN = 1 << 5,          /* this path may be one that cannot happen for it */
    LIFE_DOUBTFUL = LIFE_UNCERTAIN | LIFE_CHOSEN,
};

typedef struct {
    uint32_t flags;
    const Release *release;
    const Trail *calls, *travels;
    Term *heir;     /* the result of the reallocation that released it */
    int64_t offset; /* at which it was released */
} Status;

typedef struct {
    int64_t size;
    uint64_t epoch; /* names the unknown write; 0 for zeroes */
    bool is_deep;   /* what the bytes pointed to may have been written too */
} Fill;

typedef struct {
    Value value;
    CellId place;
    bool is_indexed; /* at an address that was computed */
} Memory;

typedef struct {
    const Object *object;     /* the latest construction, or NULL */
    Type *type, *first_type;  /* the latest, and the one that LIFE_BEGAN_DESTROYED is about */
    const Site *destroyed_at; /* the latest destructor call */
    const Trail *calls;       /* to the latest of the two */
    CellId place;
    uint32_t flags;
} Life;

typedef struct {
    uint32_t closes_at; /* it guards the blocks before this one */
    bool truth;
    bool is_loop_test;
    bool is_contested; /* paths with other pointers came to the same branch */
} Fact;

typedef struct {
    uint64_t order; /* root, kind and term */
    int64_t offset;
    Term *term;
    union {
        Status status;
        Fill fill;
        Memory memory;
        Life life;
        Fact fact;
        uint64_t gist[2]; /* equal only if two entries of any kind but ENTRY_LIFE say the same */
    };
} Entry;

/* Guards that are no longer facts, each by the block where it ends. */
typedef struct {
    uint32_t settled; /* a branch that other paths took the other way */
    uint32_t hidden;  /* a test of values that are gone */
    uint32_t murky;   /* the same, of murky ones */
    uint32_t blurred; /* a test that a join lost */
    uint32_t contested;
} PastGuards;

typedef struct {
    Value *registers;
    Entry *entries;
    uint32_t register_count, count, capacity;
    PastGuards guards;
    Type *thrown;           /* the exception under way; NULL if it is of an unknown type */
    const Site *thrown_at;  /* NULL unless the project throws it */
    uint32_t thrown_depth;  /* how many calls down */
    bool is_throw_unlikely; /* it checks an invariant, or its conditions are lost */
    bool is_out_of_memory;
    bool is_speculative; /* follows an exception that no visible code throws */
} State;

/* The offset and size of a fill that covers a whole root. */
#define FILL_ALL_OFFSET (INT64_MIN / 2)
#define FILL_ALL_SIZE INT64_MAX

State *state_new(Arena *arena, uint32_t register_count);
State *state_copy(Arena *arena, const State *state);

static inline EntryKind entry_kind(const Entry *entry) {
    return (EntryKind)((entry->order >> 28U) & 0xfU);
}

static inline uint32_t entry_root_id(const Entry *entry) {
    return (uint32_t)(entry->order >> 32U);
}

static inline Value entry_address(const Entry *entry) {
    CellId place = entry_kind(entry) == ENTRY_MEMORY ? entry->memory.place
                   : entry_kind(entry) == ENTRY_LIFE ? entry->life.place
                                                     : 0;
    return (Value){.term = entry->term,
                   .offset = entry->offset,
                   .place = place,
                   .is_stepped = entry_kind(entry) == ENTRY_MEMORY && entry->memory.is_indexed};
}

static inline int entry_compare(const Entry *a, const Entry *b) {
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Pointers to entries last until the next one is added or removed. */
Entry *state_find(const State *state, EntryKind kind, const Term *term, int64_t offset);
/* Finds the entry, or adds a zeroed one. */
Entry *state_entry(Arena *arena, State *state, EntryKind kind, Term *term, int64_t offset);
void state_remove(State *state, Entry *entry);

/* The entries of a kind under a root, as indexes. */
typedef struct {
    uint32_t begin, end;
} Span;
Span state_span(const State *state, EntryKind kind, const Term *root);
void state_remove_span(State *state, Span span);

uint32_t state_status(const State *state, const Term *root);
void state_flag(Arena *arena, State *state, Term *root, uint32_t flags);

/* A short list of states. */
typedef struct {
    State **states;
    uint32_t count, capacity;
} States;
void states_add(Arena *arena, States *list, State *state);
