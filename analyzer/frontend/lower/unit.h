/* What lowering knows about one translation unit: its files, types, functions and globals.
 *
 * An entity is looked at cheaply first. Asking for its key "mentions" it, which queues it to be completed and written
 * to the IrUnit, so the unit holds exactly what its bodies reach. */
#pragma once

#include "frontend/clang_string.h"
#include "frontend/lower/lower.h"
#include "frontend/lower/node.h"

typedef struct Type Type;
typedef struct Function Function;

typedef struct {
    CXCursor *items;
    uint32_t count;
} Cursors;

typedef struct {
    IrField ir; /* the offset, a capture's name, and the key once that is asked for */
    CXCursor declaration;
    Type *type, *owner;
    bool is_bit_field;
    bool has_no_place; /* a bit-field for which no byte was left */
} Field;

typedef struct {
    Type *type;

    int64_t offset;
    bool is_virtual;
} Base;

struct Type {
    IrType ir;
    CXType clang; /* canonical and unqualified */
    Type *element;
    bool is_measured, is_left_out;

    /* Records only. */
    CXCursor declaration; /* the definition, if `is_defined` */
    bool is_defined, has_members;
    ClassTraits traits;
    Field *fields;
    Base *bases;
    uint32_t field_count, base_count;
    GPtrArray *methods; /* Function: what IrType.methods will list */
    GHashTable
        *captures; /* of a closure whose lambda was seen: a variable's declaration, or NULL for `this`, to Field */
    Function *default_constructor;
    Type *undefined; /* the same record as the code before its definition sees it */
};

typedef struct {
    IrGlobal ir;
    CXCursor declaration;
    Type *type;
    bool is_left_out;
    uint32_t temporary_count;
} Global;

typedef enum {
    ORIGIN_DECLARED,
    ORIGIN_INITIALIZER,         /* stores the initial value of `global` */
    ORIGIN_DEFAULT_CONSTRUCTOR, /* of `owner`, where Clang has not defined the implicit one */
    ORIGIN_THUNK,               /* what a lambda without captures converts to; `closure` is its type */
    ORIGIN_MODEL,               /* has no body: the engine knows it by name */
} Origin;

struct Function {
    IrFunction ir;
    Origin origin;
    CXCursor declaration;
    FunctionTraits traits;
    Type *owner, *result, **parameters; /* parameters without `this` */
    uint32_t parameter_count;
    bool is_library, is_left_out, skips_virtual_bases;
    Global *global;
    Type *closure;
    Function *variant; /* the next copy of this declaration with another owner, or without virtual bases */
};

typedef struct {
    CXTranslationUnit clang;
    const LowerOptions *options;
    Arena *arena;   /* the IrUnit's */
    Arena *scratch; /* dies with the lowering */
    CXPrintingPolicy policy;
    int64_t pointer_size, new_alignment;

    GArray *files, *errors;
    GArray *cursor_buffer;
    GHashTable *file_numbers, *scopes, *types, *fields, *functions, *globals; /* by Clang's pointers */
    GHashTable *keys;                                                         /* IrKey *: those in use */
    GPtrArray *mentioned_types, *mentioned_functions, *mentioned_globals;
    GPtrArray *library_arguments; /* Type: the records that were handed to library templates */

    const char *refusal;
    uint32_t unknown_forms;
} Unit;

/* ---- cursor.c ---- */

/* Where results live that need not outlast `arena`. */
Cursors cursor_children(Unit *unit, Arena *arena, CXCursor parent);
Cursors cursor_attributes(Unit *unit, CXCursor declaration);
/* The fields, bases or methods of a record, by one of libclang's visitors. */
typedef unsigned (*MemberVisitor)(CXType, CXFieldVisitor, CXClientData);
Cursors cursor_members(Unit *unit, MemberVisitor visit, CXType record);
bool cursor_is_function(CXCursor cursor);
bool cursor_is_record(CXCursor cursor);
bool cursor_is_variable(CXCursor cursor);
bool cursor_in_system_header(CXCursor cursor);
/* Folds a constant expression, ignoring any side effects. A floating-point value comes as by encode_real. */
bool evaluate_constant(const Unit *unit, const Node *expression, int64_t *value);
/* An integer that compares with others as the number does, so that tests of floating-point values can agree. */
int64_t encode_real(double number);

/* ---- position.c ---- */

/* `in_macro` may be NULL. */
IrRange range_of_extent(Unit *unit, CXCursor cursor, bool *in_macro);
IrRange range_of_name(Unit *unit, CXCursor declaration, const char *name);
/* So that a source which holds only #includes is among its unit's files too. */
void register_main_file(Unit *unit);
void find_errors(Unit *unit);
bool holds_error(const Unit *unit, IrRange range);

/* ---- name.c ---- */

/* A namespace, class or function as the context of other declarations. */
typedef struct {
    const char *prefix; /* "std::vector::" */
    const char *name;   /* "vector" */
    bool in_library_namespace, is_pattern;
} Scope;

const Scope *scope_around(Unit *unit, CXCursor declaration);
const Scope *scope_inside(Unit *unit, CXCursor context);
bool is_library_declaration(Unit *unit, CXCursor declaration);

IrKey key_of_text(IrKey seed, const char *text);
IrKey key_of_pair(IrKey first, uint64_t second);
IrKey key_of_usr(CXCursor declaration);
IrKey key_with_file(Unit *unit, IrKey key, CXCursor declaration);
/* Returns whether the key is new to the unit. It must stay where it is. */
bool key_register(Unit *unit, IrKey *key);
/* Registers the key, changing it if it is taken: two lambdas from one macro use have the same USR. */
void key_register_distinct(Unit *unit, IrKey *key);
bool key_is_known(const Unit *unit, IrKey key);

/* ---- type.c ---- */

Type *type_of(Unit *unit, CXType written);
Type *type_of_record(Unit *unit, CXCursor declaration);
Type *type_pointer_to(Unit *unit, Type *pointee);
Type *type_before_definition(Unit *unit, Type *record);
/* Of an array, the type of its innermost elements; else the type itself. */
Type *type_innermost(Type *type);
/* 0 if unknown. */
int64_t type_size(Type *type);
int64_t type_alignment(Type *type);
/* 0 for NULL. */
IrKey type_key(Unit *unit, Type *type);
bool type_is_library(Unit *unit, Type *type, const char *name);
/* Whether the pointee of a pointer or reference is const. */
bool points_to_const(CXType type);

static inline bool type_is_aggregate(const Type *type) {
    return type->ir.kind == IR_TYPE_RECORD || type->ir.kind == IR_TYPE_ARRAY;
}

static inline bool type_is_reference(const Type *type) {
    return type->ir.flags & IR_TYPE_REFERENCE;
}

static inline bool type_needs_destructor(const Type *type) {
    return type->ir.flags & IR_TYPE_NONTRIVIAL_DESTRUCTOR;
}

/* ---- record.c ---- */

/* Fills in `fields` and `bases`. */
void record_find_members(Unit *unit, Type *record);
/* NULL if the declaration is no field. */
Field *field_of(Unit *unit, CXCursor declaration);
IrKey field_key(Unit *unit, Field *field);
/* If `derived` has that base, adds its place to `offset`. */
bool record_find_base(Unit *unit, Type *derived, const Type *base, int64_t *offset, bool *is_virtual);
/* What builds a default object of a type that is not the library's; NULL if nothing does. */
Function *record_default_constructor(Unit *unit, Type *record);
void record_add_method(Type *record, Function *method);
/* Fills in the IrType of a mentioned record, but for `methods`. */
void record_complete(Unit *unit, Type *record);
/* Whether library bodies that were not parsed might instantiate more of this record. */
bool record_lacks_instantiations(Unit *unit, Type *record);

/* ---- declaration.c ---- */

Function *function_of(Unit *unit, CXCursor declaration);
/* A library method as a member of the class that it is called on, rather than of a hidden base. */
Function *function_with_owner(Unit *unit, Function *method, Type *owner);
Function *function_without_virtual_bases(Unit *unit, Function *constructor);
/* Unmentioned, and without parameters. */
Function *function_new(Unit *unit, Origin origin, const char *name, Type *result);
IrKey function_key(Unit *unit, Function *function);
/* Mentions a made-up function. */
IrKey function_set_key(Unit *unit, Function *function, IrKey key);
/* Fills in the IrFunction of a mentioned function, but for its body. Returns its definition, or a null cursor. */
CXCursor function_complete(Unit *unit, Function *function);
/* Neither implicit, nor defaulted or deleted on its first declaration. */
bool method_is_user_provided(CXCursor method);

/* Mentions it. */
Global *global_of(Unit *unit, CXCursor declaration);
/* Storage for a temporary or compound literal in the initializer of `owner`. */
Global *global_new_temporary(Unit *unit, Global *owner, Type *type);
/* A made-up variable that holds a pointer from its throw to its handler. */
Global *global_of_thrown_pointer(Unit *unit);
void global_complete(Unit *unit, Global *global);
/* Whether a static local's initializer can only run inside its function. */
bool initializer_reads_locals(CXCursor variable);

/* ---- attribute.c ---- */

/* With any alignas; 0 if that could not be evaluated. */
int64_t declared_alignment(Unit *unit, CXCursor declaration);
/* The function that a variable's cleanup attribute names, or NULL. */
Function *cleanup_function(Unit *unit, CXCursor variable);
/* Adds the flags and the ownership facts that this declaration's attributes state. */
void read_function_attributes(Unit *unit, Function *function, CXCursor declaration);

/* ---- lower.c ---- */

/* Makes roots of the methods of a class that a function declares. */
void add_local_class(Unit *unit, CXCursor record);

/* ---- body.c ---- */

/* NULL if there is a parse error in it, or if it was refused. */
const IrBody *lower_body(Unit *unit, Function *function, CXCursor definition);
