/* What `allocmatch reproduce` writes into a program, and the probes read. Valid in C and in C++98. */
#pragma once

/* Hooks go into the compiler's assembly output. Each is a call of allocmatch_hook followed by a no-op whose operand
 * addresses the hook's description: its kind, a detail, and a name. */
enum allocmatch_hook_kind {
    ALLOCMATCH_REACHED,          /* a flagged line */
    ALLOCMATCH_CONSTRUCTING,     /* name: the symbol */
    ALLOCMATCH_CONSTRUCTED,      /* with the stack pointer that CONSTRUCTING had */
    ALLOCMATCH_DESTROYING,       /* name: the symbol */
    ALLOCMATCH_OPERATOR_ENTERED, /* of a flagged operator new */
    ALLOCMATCH_OPERATOR_RETURNS, /* of any operator new of the program; name: the symbol */
    ALLOCMATCH_OPERATOR_DELETES, /* of any operator delete of the program; name: the symbol */
    ALLOCMATCH_FUNCTION_ENTERED, /* of a flagged allocation function; name: as users write it */
    ALLOCMATCH_FUNCTION_RETURNS,
    ALLOCMATCH_FUNCTION_RELEASES,
    ALLOCMATCH_HANDING_OVER /* before a call on a line where a smart pointer takes a block */
};

enum allocmatch_hook_detail {
    ALLOCMATCH_IN_CALLEE = 1,   /* at a function's entry or return, not beside a call of it */
    ALLOCMATCH_BASE_OBJECT = 2, /* the destructor variant that leaves virtual bases alone */
    ALLOCMATCH_KEEP_SITE = 4,   /* a second destructor call or release is being looked for */
    ALLOCMATCH_INLINE = 8
};

/* New and delete expressions are wrapped in the preprocessed source, and say this about themselves. */
enum allocmatch_expression_flag {
    ALLOCMATCH_ARRAY = 1,
    ALLOCMATCH_GLOBAL = 2,    /* written with :: */
    ALLOCMATCH_PLACED = 4,    /* has placement arguments other than nothrow or an alignment */
    ALLOCMATCH_LIFETIMES = 8, /* constructors and destructors have hooks */
    ALLOCMATCH_DESTRUCTOR = 16,
    ALLOCMATCH_VIRTUAL = 32,
    ALLOCMATCH_INCOMPLETE = 64
};

struct allocmatch_expression {
    const void *caller;
    const volatile void *pointer;
    const char *type; /* the mangled name of a pointer to it */
    unsigned long size, alignment;
    int flags;
};

#ifdef __cplusplus
#define ALLOCMATCH_PROBE extern "C" __attribute__((nothrow, visibility("default")))
#else
#define ALLOCMATCH_PROBE __attribute__((visibility("default")))
#endif

/* `site` tells apart the new expressions that are under way. */
ALLOCMATCH_PROBE void allocmatch_new_begins(int site);
ALLOCMATCH_PROBE void allocmatch_new_counts(int site, unsigned long count);
ALLOCMATCH_PROBE void allocmatch_new_yields(int site, const struct allocmatch_expression *expression);
ALLOCMATCH_PROBE void allocmatch_new_ends(int site, const void *caller);
ALLOCMATCH_PROBE void allocmatch_delete_begins(const struct allocmatch_expression *expression);
ALLOCMATCH_PROBE void allocmatch_storage_used(const volatile void *start, unsigned long size);
