/* Cells: the places where a pointer can rest between two call trees. A cell is a field, a global, a parameter or
 * result of a call that no summary covers, a value that a join blurred, or whatever the pointers in another cell point
 * to. The walk records what goes into, between and out of them; cells/origins.c then joins it all. */
#pragma once

#include "engine/faults.h"

typedef enum { CELL_PASSAGE, CELL_FIELD, CELL_GLOBAL, CELL_CONTENTS } CellKind;

typedef struct {
    CellKind kind;
    CellId contents;
    const char *name;
    const IrField *field;
    Type *owner, *type; /* of a field; `type` of a global too */
    bool is_unsteady;   /* changes apart from the pointers beside it, so it is no tag */
    bool is_tested;     /* a release or a call depends on it, so it is a tag worth keeping */
    bool is_in_locals;  /* gets a pointer in some local variable */

    bool is_read;   /* a pointer can go on from it */
    bool is_filled; /* some pointer goes into it */
} Cell;

enum { MOST_TAGS = 4, CELLS_PER_PAGE = 256 };

enum {
    FLOW_GUARDED = 1 << 0,    /* happens only under a condition */
    FLOW_SHIFTED = 1 << 1,    /* the pointer moves on the way */
    FLOW_WEAK = 1 << 2,       /* merging may have made it up */
    FLOW_INVARIANT = 1 << 3,  /* into a method's own object, a new object or a global, not just some instance */
    FLOW_FLAGGED = 1 << 4,    /* guarded by what is in memory, which may record how the pointer was obtained */
    FLOW_UNTYPED = 1 << 5,    /* through a void * or a union, which may hold different things at different times */
    FLOW_SHARED = 1 << 6,     /* through a field or global */
    FLOW_CHOSEN = 1 << 7,     /* through one of the targets of a function pointer or a virtual call */
    FLOW_OWN = 1 << 8,        /* in the object that a method is called on */
    FLOW_INTO_INPUT = 1 << 9, /* in an object that the caller passes */
    FLOW_INTO_VIEW = 1 << 10, /* see cells/views.h */
    FLOW_OUT_OF_VIEW = 1 << 11,
    FLOW_OUTSIDE = 1 << 12,   /* see cells/outside.h */
    FLOW_BY_CALLER = 1 << 13, /* a method releases its own member, and this is a caller of that method */
};

INTERNED_KEYS_BEGIN

/* The value of a neighbouring field, which may say how the pointer is to be released. */
typedef struct {
    Function *function;
    int64_t low, high;
    CellId cell;
    uint32_t is_excluded; /* anything but this range */
} Tag;

typedef struct {
    Tag tags[MOST_TAGS];
    uint64_t count;
} Tags;

/* A known pointer goes into a cell. */
typedef struct {
    const Pointee *pointee;
    const Function *writer;
    const Type *holder; /* the class of the object whose member this goes into, or behind; NULL if unknown */
    const Trail *travels;
    CellId cell;
    uint32_t flags;
    /* not part of the key */
    const Tags *tags;
    const Pointee *placed; /* the same, once an object has been placed there */
    uint64_t is_lasting;   /* still there when the writer returns */
} Seed;

typedef struct {
    CellId from, to;
    uint64_t flags;
    const Tags *required;
    /* not part of the key */
    const Trail *travels;
} Edge;

/* A cell gets the address of another. */
typedef struct {
    CellId holder, place;
} Address;

/* Whatever is in a cell is released. */
typedef struct {
    const Release *release;
    const Tags *required;

    const Type *holder; /* as a Seed's */
    int64_t offset;
    CellId cell;
    uint32_t flags;
    const Function *function; /* the one in which the pointer was read */
    /* not part of the key */
    const Trail *calls;
    uint64_t value;     /* a hash of the released one, equal only within a function */
    const Tags *guards; /* those on inputs, each with a hash of the tested value for its cell */
} Sink;

/* A call through a function pointer that the walk could not resolve. */
typedef struct {
    const IrInstruction *instruction;
    /* not part of the key */
    const Site *site;
    CellId first;       /* the callee, the result, then the arguments */
    CellId callee_home; /* where the function pointer was read */
} IndirectCall;

/* An object is placed, or destroyed, at an address that may outlive the call tree. */
typedef struct {
    const Object *object; /* NULL for a destructor call */
    Type *type;
    const Storage *storage; /* if known */
    const Function *function;
    CellId source;          /* else, where the address was read */
    CellId member;          /* the field that the address is in, if any */
    uint64_t is_own_member; /* of the method's own object, and with no destructor call before it */
} Placement;

INTERNED_KEYS_END

typedef struct {
    Program *program;
    GPtrArray *pages; /* of CELLS_PER_PAGE each, so that a cell never moves */
    CellId count;
    GHashTable *named; /* key of a field or global -> id */
    Interner *seed_set, *edge_set, *sink_set, *address_set, *call_set, *placement_set, *tag_sets;
    GPtrArray *seeds, *edges, *sinks, *addresses, *calls, *placements;
} Cells;

Cells *cells_new(Program *program);
void cells_free(Cells *cells);

static inline Cell *cells_at(const Cells *cells, CellId id) {
    return (Cell *)cells->pages->pdata[id / CELLS_PER_PAGE] + id % CELLS_PER_PAGE;
}

/* The first of `count` new cells in a row. */
CellId cells_add(Cells *cells, uint32_t count);
CellId cells_field(Cells *cells, IrKey record, IrKey field);
CellId cells_global(Cells *cells, const Global *global);
CellId cells_contents(Cells *cells, CellId pointers);
CellId cells_result(Cells *cells, Function *function);
CellId cells_input(Cells *cells, Function *function, uint32_t index);

Seed *cells_seed(Cells *cells, Seed seed);
void cells_edge(Cells *cells, Edge edge);
void cells_sink(Cells *cells, Sink sink);
void cells_address(Cells *cells, Address address);
/* The same call always gets the same cells. */
const IndirectCall *cells_indirect_call(Cells *cells, IndirectCall call);
void cells_placement(Cells *cells, Placement placement);
/* NULL for none. */
const Tags *cells_tags(Cells *cells, const Tags *tags);
