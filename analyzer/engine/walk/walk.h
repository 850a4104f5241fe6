/* The walk of one function: its paths are followed with symbolic inputs, using the summaries of its callees, and give
 * its own summary, facts for the cells, and suspects. This header holds what the walk's parts share. */
#pragma once

#include "engine/walk/arithmetic.h"
#include "engine/walk/state.h"

/* What all the walks of a run share. */
typedef struct {
    Program *program;
    Facts facts;
    Cells *cells;
    Faults *faults;
    GPtrArray *spare_arenas;
    uint32_t depth; /* of walks that wait for a callee's */
    uint32_t over_budget_count;
} Engine;

typedef enum {
    EFFECT_RELEASE,
    EFFECT_FLOW, /* `value` is stored at `target` */
    EFFECT_PLACE,
    EFFECT_DESTROY,
} EffectKind;

enum {
    GUARD_HIDDEN = 1 << 0, /* guarded by something that is not among the conditions */
    GUARD_MURKY = 1 << 1,  /* by something that may record how the pointer was obtained */
    GUARD_MURKY_TO_CALLERS = 1 << 2,
    GUARD_CONTESTED = 1 << 3,
    GUARD_PROMISED = 1 << 4, /* an owner will do this later */
    GUARD_CHOSEN = 1 << 5,   /* reached through a function pointer that only a caller knows */
};

enum { MOST_CONDITIONS = 5 };

typedef struct {
    Term *test;
    bool truth, is_guard;
} Condition;

/* Something that a function may do with a pointer. Effects are kept apart from paths, so no join loses one. */
typedef struct {
    EffectKind kind;
    uint32_t guards;
    Value value, target;
    const Release *release;
    const Object *object;   /* placed; or, for a flow, the one at `value` */
    Type *type;             /* destroyed */
    const Function *reader; /* of a release: the method that read the pointer from its own object, if any */
    const Trail *calls;
    uint32_t condition_count;
    bool is_replayed; /* from a callee's summary */
    Condition conditions[MOST_CONDITIONS];
} Effect;

/* An input that a summary would be sharper for knowing. */
typedef enum { WANT_FUNCTION, WANT_TYPE } WantKind;

typedef struct {
    WantKind kind;
    Value value;
    Type *type; /* the static one */
} Want;

enum { MOST_WANTS = 6 };

typedef struct {
    uint64_t want;       /* see want_hash */
    const void *subject; /* a Function or a Type */
} Binding;

typedef struct {
    Binding bindings[MOST_WANTS];
    uint32_t count;
    uint64_t counters; /* a bit for each parameter that a recursion changes, and which is therefore unknown */
} Bindings;

enum {
    SUMMARY_RUNS_UNKNOWN_CODE = 1 << 0,  /* of the project, which may touch whatever has escaped */
    SUMMARY_DESTROYS_UNKNOWN = 1 << 1,   /* calls a destructor at an address that it cannot name */
    SUMMARY_IS_PARTIAL = 1 << 2,         /* later rounds of a loop are missing */
    SUMMARY_CALLS_MISSING_CODE = 1 << 3, /* gives a pointer to a function of the project that has no body here */
    SUMMARY_FATES_DIFFER = 1 << 4,       /* its outcomes differ in what is allocated or released */
};

/* The ways in which a function can end, over terms of its own whose ids index `terms`. */
struct Summary {
    const Term *terms;
    const State *outcomes; /* with the result as their one register; those that return come first */
    const State *merged;   /* one that stands for all those that return, or NULL */
    const Effect *effects;
    const Want *wants;
    uint32_t term_count, outcome_count, return_count, effect_count, want_count;
    uint64_t work;
    uint64_t passed_inputs; /* a bit for each whose cell leads somewhere */
    uint64_t counters;      /* that the walk found; see Bindings */
    uint32_t flags;
};

typedef struct {
    Engine *engine;
    Program *program;
    Function *function;
    const Bindings *bindings;
    Arena *arena; /* of this walk alone */
    Terms terms;
    Value *slots;
    uint32_t *slot_last_block; /* after which a temporary is dead */

    uint32_t block;
    const IrInstruction *instruction; /* NULL at a block's exit */
    uint64_t step;                    /* counts the instructions run, whatever the number of paths */
    uint64_t work;                    /* counts them per path, against the budget */
    uint32_t round_count;             /* of all loops so far */
    uint32_t unknown_operands;        /* of the current instruction so far */
    uint32_t stamp;
    uint32_t path_count; /* at this instruction */
    bool is_uniform;     /* its operands are the same on all of them */
    bool is_over_budget;
    bool is_callee_bound;     /* the current call's target comes from the bindings */
    bool has_reported_double; /* in the current call, so that an owner's members are not reported after it */

    States returned, thrown;
    State *merged;    /* see Summary */
    GArray *effects;  /* Effect */
    GArray *verdicts; /* of walk/verdicts.c */
    GPtrArray *seeds;
    GArray *omissions; /* of walk/omissions.c */
    Want wants[MOST_WANTS];
    uint32_t want_count;
    uint32_t flags; /* of the summary */
    uint64_t counters;
} Walk;

/* Walks a function with a body. `bindings` may be NULL. */
const Summary *walk_function(Engine *engine, Function *function, const Bindings *bindings);

/* Where the current instruction or exit stands. */
const Site *walk_site(const Walk *walk);
Value walk_operand(Walk *walk, const State *state, IrOperand operand);
/* The storage of a global. */
Value walk_global(Walk *walk, const Global *global);

/* Names something that the current instruction makes; `which` tells several apart. */
static inline uint64_t walk_instance(const Walk *walk, uint64_t which) {
    return hash_mix(walk->step, which) | 1U;
}

static inline Value walk_unknown(Walk *walk, uint64_t which, unsigned hints) {
    return term_opaque(&walk->terms, walk_instance(walk, which), 0, hints);
}

static inline Type *walk_type(const Walk *walk, IrKey key) {
    return program_type(walk->program, key);
}

static inline bool walk_is_this(const Walk *walk, const Term *term) {
    return term && term->key.kind == TERM_PARAMETER && term->key.instance == 0 &&
           (walk->function->ir->flags & IR_FUNCTION_METHOD);
}

static inline Cell *walk_cell(const Walk *walk, CellId id) {
    return cells_at(walk->engine->cells, id);
}
