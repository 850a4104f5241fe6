/* What is known of functions and classes whose bodies the project lacks: the tables in rules/families/ and the
 * user's additions to them, in one format. */
#pragma once

#include <stdbool.h>

/* Blocks of one family may go to any of its releasers. "malloc" is the C library's. */
typedef struct Family {
    const char *name;
    const char *release;             /* the function to recommend */
    bool release_takes_more;         /* it has other arguments than the pointer, so no fix can write the call */
    const struct Family *mixes_with; /* the head of a group of interchangeable families, or NULL; see families_mix */
    bool is_handle;                  /* FILE, DIR and the like: not a plain block of bytes */
    bool allows_partial_release;     /* munmap */
    bool may_be_adopted;             /* other functions of its library take ownership, so never report a leak */
} Family;

/* Arguments count from 0, without `this`. */
enum { ARGUMENT_NONE = -1, ARGUMENT_RESULT = -2 };

/* How a function that allocates through an out-parameter says that it did not. */
typedef enum { FAILURE_UNKNOWN, FAILURE_NONZERO, FAILURE_NEGATIVE, FAILURE_NEVER } Failure;

/* A function, or a global function pointer such as xmlFree. Every index is ARGUMENT_NONE unless the table sets it. */
typedef struct {
    const char *name;
    const Family *family;
    int allocates;    /* ARGUMENT_RESULT, or the out-parameter that receives the block */
    int only_if_null; /* allocates only when this argument is null, and otherwise returns it (realpath) */
    Failure failure;  /* by its result */
    int size, count;  /* the block has size * count bytes */
    int alignment;
    bool zeroes;
    int releases;          /* with `allocates`, a reallocation that keeps the old block when it fails */
    bool always_releases;  /* a reallocation that never fails (g_realloc), or releases even then (reallocf) */
    bool releases_address; /* the argument is the pointer's address (av_freep, getline) */
    int returns_argument;  /* strcpy */
    int points_into;       /* strchr: null, or somewhere in this argument */
    bool keeps_nothing;    /* neither keeps nor releases a pointer that it is given, apart from the above */
    bool is_pure;          /* equal arguments give equal results, and it writes nothing (strlen) */
    bool is_users;         /* from .allocmatch.json, and so trusted over a visible body */
} KnownFunction;

typedef enum { OWNER_DELETE, OWNER_DELETE_ARRAY, OWNER_FUNCTION, OWNER_NOTHING } OwnerRelease;

/* A smart pointer class or class template, or a deleter class that one of them takes as a template argument. An
 * array as the first template argument turns OWNER_DELETE into OWNER_DELETE_ARRAY. */
typedef struct {
    const char *name; /* as IrType.template_name, or IrType.name for a plain class */
    OwnerRelease release;
    const char *function; /* for OWNER_FUNCTION: a known function */
    bool is_deleter;
    bool is_shared;       /* copies share the object, and a deleter is a constructor argument */
    bool copy_moves;      /* auto_ptr */
    int deleter_argument; /* the template argument that names the deleter, or ARGUMENT_NONE */
} KnownOwner;

typedef struct FamilyTable FamilyTable;

/* Each gives NULL for an unknown name. Functions are named as in IrFunction.name, and "std::free" finds "free". */
const Family *families_find_family(const FamilyTable *table, const char *name);
const KnownFunction *families_find_function(const FamilyTable *table, const char *name);
const KnownOwner *families_find_owner(const FamilyTable *table, const char *name);
/* Whether objects of this class and its descendants can have an owner that is not visible (QObject). */
bool families_is_self_owned(const FamilyTable *table, const char *class_name);

/* Whether blocks of one family may go to the releasers of the other. */
static inline bool families_mix(const Family *a, const Family *b) {
    return (a->mixes_with ? a->mixes_with : a) == (b->mixes_with ? b->mixes_with : b);
}
