/* What the engine knows of a pointer and of a release. The rules judge and describe these records, which are
 * interned: equal ones have equal addresses, and none ever changes. */
#pragma once

#include "engine/link/types.h"

/* The families of the replaceable global operators, and of a class operator whose storage cannot be traced. */
extern const Family family_new, family_new_array, family_untraced;

typedef enum {
    STORAGE_HEAP,
    STORAGE_STACK,
    STORAGE_STATIC,
    STORAGE_LITERAL,
    STORAGE_MEMBER,    /* a buffer within an object whose own storage is not known */
    STORAGE_CONTAINER, /* a modelled container's elements */
} StorageKind;

enum {
    STORAGE_MAY_BE_NULL = 1 << 0,
    STORAGE_ALIGNED_FORM = 1 << 1, /* from an operator new that takes std::align_val_t */
    STORAGE_REALLOCATED = 1 << 2,
};

enum {
    OBJECT_ARRAY = 1 << 0,
    OBJECT_FORM_UNKNOWN = 1 << 1,
    OBJECT_PLACED = 1 << 2,
    OBJECT_GLOBAL_SCOPE = 1 << 3, /* ::new */
    OBJECT_IN_ARENA = 1 << 4,
    OBJECT_UNPAIRED = 1 << 5, /* no operator delete matches its placement form */
};

enum {
    RELEASE_EXPRESSION = 1 << 0, /* a delete expression, or an owner's */
    RELEASE_ARRAY = 1 << 1,
    RELEASE_FORM_UNKNOWN = 1 << 2,
    RELEASE_GLOBAL_SCOPE = 1 << 3,
    RELEASE_ALIGNED_FORM = 1 << 4,
    RELEASE_BY_OWNER = 1 << 5,
    RELEASE_IN_OPERATOR = 1 << 6, /* made by a class's operator delete for a delete expression */
    RELEASE_REALLOCATES = 1 << 7,
    RELEASE_OF_CONST = 1 << 8,   /* a delete expression on a pointer to const */
    RELEASE_DESTROYING = 1 << 9, /* the class's operator delete runs the destructor itself */
};

typedef enum { OFFSET_EXACT, OFFSET_NOT_ZERO, OFFSET_UNKNOWN } OffsetKind;

typedef enum {
    STEP_RETURNED, /* name: the function that gave the pointer */
    STEP_STORED,   /* name: the field or global */
    STEP_PASSED,   /* name: the callee */
    STEP_CARVED,   /* as STEP_RETURNED, from an arena */
    STEP_WRITTEN,  /* where a literal stands */
} StepKind;

INTERNED_KEYS_BEGIN

/* What a new expression, or construct_at, made. */
typedef struct {
    const Site *site;
    Type *type;                /* the element's, for an array */
    const Function *allocator; /* a class or tagged operator new, or NULL */
    int64_t count;             /* 0 if unknown */
    int32_t cookie;
    uint32_t flags;
} Object;

typedef struct {
    const Site *site;
    const char *name;     /* of the allocator or the variable */
    const Family *family; /* of heap storage */
    Type *type;           /* of a variable or member */
    const Global *global;
    const Object *object; /* if a usual new expression allocated it */
    /* A function that hands the block out past a header of its own, and so founds a family. */
    const Function *founder;
    int64_t header_size;
    int64_t alignment; /* 0 if unknown */
    uint32_t kind, flags;
} Storage;

/* What a pointer points to. */
typedef struct {
    const Storage *storage;
    const Object *object; /* the one at that address, if any */
    Function *function;   /* instead of storage */
    int64_t offset;       /* into the storage */
    int64_t size;         /* of the storage; 0 if unknown */
    uint32_t offset_kind;
    uint32_t has_extra_bytes; /* the size is `size` plus something variable */
} Pointee;

typedef struct {
    const Site *site;
    const char *name;
    const Family *family;        /* NULL if a class's operator delete does the releasing */
    Type *type;                  /* the static one of a delete expression */
    const Function *deallocator; /* that operator */
    Type *argument_type;         /* of a call: what its argument pointed to before any conversion */
    /* A function that steps back over a header before it releases, and so belongs to a founded family. */
    const Function *unwrapper;
    int64_t size;      /* told to a sized operator delete, or 0 */
    int32_t alignment; /* told to an aligned one, or 0 */
    uint32_t flags;
} Release;

/* The steps of a pointer, the latest first; or the calls that lead to an event, the outermost first. */
typedef struct Trail {
    const struct Trail *rest;
    const Site *site;
    const char *name;
    uint32_t kind, length;
} Trail;

INTERNED_KEYS_END

typedef struct {
    Interner *objects, *storages, *pointees, *releases, *trails;
} Facts;

Facts facts_new(Arena *arena);
const Object *facts_object(const Facts *facts, Object object);
const Storage *facts_storage(const Facts *facts, Storage storage);
const Pointee *facts_pointee(const Facts *facts, Pointee pointee);
const Release *facts_release(const Facts *facts, Release release);

/* Adds a step in front. Steps with no site are left out, and so are those past the length that a report can show. */
const Trail *trail_add(const Facts *facts, const Trail *trail, StepKind kind, const Site *site, const char *name);
/* `front`, then `rest`. */
const Trail *trail_join(const Facts *facts, const Trail *front, const Trail *rest);

/* Where the user sees the pointee come from. */
const Site *pointee_site(const Pointee *pointee);
