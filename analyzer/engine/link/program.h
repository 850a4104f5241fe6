/* The linked program: one record per type, function and global, whichever units mention it. */
#pragma once

#include "ir/ir.h"
#include "project/families.h"
#include "support/interner.h"

typedef struct Program Program;
typedef struct Function Function;
typedef struct Summary Summary;
typedef struct Specialization Specialization;
typedef uint32_t CellId; /* cells/cells.h; 0 is "none" */

/* Keys that no hash is expected to give, for what the engine makes up. */
enum {
    KEY_POINTER_TYPE = 1,
    KEY_INTEGER_TYPE,
    KEY_SIZE_TYPE,
    KEY_HEAD_FIELD,
    KEY_TAIL_FIELD,
    KEY_CONTAINER_STORAGE, /* functions */
    KEY_ALLOCATE,
    KEY_DEALLOCATE,
    KEY_COPY_BYTES,
};

typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } Answer;

typedef struct Type {
    const IrType *ir;
    const IrUnit *unit;
    Program *program;
    struct Type *twin; /* an earlier definition of the same record, with which it meets in a declaration */
    Function *destroyer, *copiers[IR_MOVE_ASSIGN + 1]; /* made on demand by models/models.c */
    Answer destructor_matters, holds_pointers;         /* remembered by link/types.c */
} Type;

typedef enum {
    BUILTIN_NONE,
    BUILTIN_NEW, /* the replaceable global operators */
    BUILTIN_NEW_ARRAY,
    BUILTIN_DELETE,
    BUILTIN_DELETE_ARRAY,
    BUILTIN_IN_PLACE,
    BUILTIN_ALLOCA,
    BUILTIN_DYNAMIC_CAST,
    BUILTIN_COPY_BYTES,
    BUILTIN_SET_BYTES,
    BUILTIN_CONTAINER_STORAGE,
} Builtin;

typedef enum { UNVISITED, IN_PROGRESS, SUMMARISED } Progress;

struct Function {
    const IrFunction *ir;
    const IrUnit *unit; /* of the body; NULL for what the engine made up */
    const IrBody *body; /* the written one, or a model */
    Function *variant;  /* the next definition with this key and another body */
    bool is_ambiguous;  /* the variants stand in different places */
    bool is_classified; /* builtin, known and a model body are looked up on first use */
    bool is_model;
    bool is_called; /* some walk has used its summary */
    bool is_arena;  /* hands out pieces of storage that it keeps, by size */
    Builtin builtin;
    const KnownFunction *known;
    GPtrArray *overriders; /* direct ones, or NULL */
    GPtrArray *targets;    /* of a virtual call; made on demand */

    Progress progress;
    const Summary *summary;
    Specialization *specializations;
    CellId first_cell; /* its result, then its inputs; made on demand */
};

typedef struct {
    const IrGlobal *ir;
    const IrUnit *unit;
    bool is_written; /* outside its initializer, or possibly so */
} Global;

INTERNED_KEYS_BEGIN
/* A place in the source, equal for all the instantiations and units that share it. */
typedef struct {
    const char *path;
    uint32_t line, column;
} Spot;
INTERNED_KEYS_END

/* A place in one function, or a declaration. */
typedef struct {
    const IrRange *range;
    const Spot *spot;
    const Function *function; /* or NULL */
    bool in_macro, is_system;
} Site;

struct Program {
    Arena *arena;
    const FamilyTable *families;
    GHashTable *types, *functions, *globals; /* by key */
    GPtrArray *definitions;                  /* the Functions with a written body, variants too, by position */
    GPtrArray *attributed;                   /* the Functions with ownership attributes */
    GPtrArray *owned_arrays;
    Interner *sites, *spots;
    GStringChunk *paths;
    GHashTable *attribute_knowledge; /* name -> KnownFunction, from those attributes */
    Type *unknown_type;
    int64_t new_alignment, pointer_size;
    bool replaces_delete[2]; /* the program defines the global scalar, array operator delete */
};

Program *program_link(const IrUnit *const *units, uint32_t unit_count, const FamilyTable *families);
void program_free(Program *program);

/* Never NULL: a missing type is a dependent one. */
__attribute__((returns_nonnull)) Type *program_type(const Program *program, IrKey key);
Global *program_global(const Program *program, IrKey key);
/* The function that code of `unit` means by the key; NULL if it is missing or ambiguous. */
Function *program_function(const Program *program, IrKey key, const IrUnit *unit);
/* Adds a function that the engine made up. */
Function *program_add_function(Program *program, const IrFunction *ir);
/* An array that lives as long as the program. */
GPtrArray *program_new_array(Program *program);

/* NULL for code with no position, which is the models'. */
const Site *program_site(Program *program, const IrUnit *unit, const Function *function, const IrRange *range,
                         bool in_macro);

/* "push_back" of "std::vector::push_back". */
const char *function_short_name(const Function *function);
/* The parameters, and the address of a record result. */
static inline uint32_t function_input_count(const Function *function) {
    return function->ir->parameter_count + 1;
}
