/* The intermediate representation: what the front end keeps of one translation unit.
 *
 * A body is a control-flow graph over mutable registers. A register holds one scalar: a pointer or an integer, with
 * no difference between them, so casts leave no trace unless they move the address. Everything else lives in memory,
 * addressed in bytes:
 *   - A reference is a pointer.
 *   - A value of record type is the address of its object. The caller builds a by-value argument in a slot of its
 *     own, passes the address, and destroys it; a record result is built at an address that the caller passes.
 *   - A method takes `this` as parameter 0, adjusted to the class that declares the method.
 *
 * Entities refer to each other by key, so equal declarations in different units need no renumbering. A unit holds a
 * record for every key that it mentions, unless another unit of the same run is certain to hold it. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* A hash of the entity's USR; 0 is "none". Functions and globals with internal linkage, and all complete records, also
 * hash the path of their defining file (see IrFile), because USRs alone clash between files. */
typedef uint64_t IrKey;

/* A library's record has this bit in its key where it is instantiated, and lacks it where it is only named. Keys that
 * are made from other keys ignore the bit, so they do not depend on what a unit happens to instantiate. */
#define IR_KEY_INSTANTIATED ((IrKey)1)

/* ---- Source positions ---- */

typedef struct {
    const char *path; /* symlinks resolved; relative to the project root if inside it, else absolute */
    bool is_system;
} IrFile;

/* Physical lines and byte columns from 1, the end exclusive; line 0 is "nowhere". Code from a macro stands at the
 * macro's use. */
typedef struct {
    uint32_t file; /* index into IrUnit.files */
    uint32_t line, column, end_line, end_column;
} IrRange;

/* ---- Types (canonical, without qualifiers) ---- */

typedef enum {
    IR_TYPE_VOID,
    IR_TYPE_INTEGER, /* bool, characters, enumerations and pointers to data members too */
    IR_TYPE_POINTER, /* references, nullptr_t and pointers to methods too; `element` is the pointee */
    IR_TYPE_ARRAY,
    IR_TYPE_RECORD, /* closures too, with a field per capture */
    IR_TYPE_FUNCTION,
    IR_TYPE_DEPENDENT, /* in a template pattern, where nothing is known */
    IR_TYPE_OTHER,     /* floating point, vectors */
} IrTypeKind;

enum {
    IR_TYPE_INCOMPLETE = 1 << 0, /* only declared; not set for a specialization that was merely never instantiated */
    IR_TYPE_UNION = 1 << 1,
    IR_TYPE_POLYMORPHIC = 1 << 2,
    IR_TYPE_ABSTRACT = 1 << 3,
    IR_TYPE_VIRTUAL_DESTRUCTOR = 1 << 4,    /* its own or inherited */
    IR_TYPE_NONTRIVIAL_DESTRUCTOR = 1 << 5, /* by the language's rules; also on arrays of such records */
    IR_TYPE_LIBRARY = 1 << 6,               /* declared in namespace std or by the compiler: modelled, never lowered */
    IR_TYPE_CHARACTER = 1 << 7,             /* char, signed char, unsigned char, std::byte */
    IR_TYPE_FLAG = 1 << 8,                  /* bool or an enumeration */
    IR_TYPE_UNSIGNED = 1 << 9,
    IR_TYPE_REFERENCE = 1 << 10,
    IR_TYPE_RVALUE_REFERENCE = 1 << 11, /* set together with IR_TYPE_REFERENCE */
    IR_TYPE_PATTERN = 1 << 12,          /* a class template's own record: its offsets are distinct but made up */
    IR_TYPE_CLOSURE = 1 << 13,
};

typedef struct {
    IrKey key; /* distinct per enclosing record, so per template instantiation */
    const char *name;
    IrKey type;
    int64_t offset;    /* a bit-field gets a byte of its own, or is left out if none is free */
    int64_t alignment; /* with any alignas; 0 if that could not be evaluated */
    IrRange range;     /* of the name */
} IrField;

typedef struct {
    IrKey type;
    int64_t offset; /* of a virtual base: where it stands in a complete object of the derived type */
    bool is_virtual;
} IrBase;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): each list stands beside its count
    IrKey key;
    IrTypeKind kind;
    uint32_t flags;
    const char *name;          /* as users write it: "std::vector<Row>" */
    const char *template_name; /* of a specialization, without arguments or inline namespaces: "std::vector"; or NULL */
    int64_t size, alignment;   /* 0 if unknown */
    IrKey element;             /* of a pointer or array */
    int64_t count;             /* of an array; 0 if unknown */
    IrRange range;             /* of a record's name */

    /* Template arguments with packs flattened, 0 for one that is no type. */
    const IrKey *arguments;
    uint32_t argument_count;
    /* Library types list no bases, and no fields but those of std::pair, std::tuple and std::array. */
    const IrBase *bases;
    uint32_t base_count;
    const IrField *fields;
    uint32_t field_count;

    /* Special members that the user provides (not implicit, defaulted or deleted), else 0. The engine derives the
     * others from the fields and bases. */
    IrKey destructor, copy_constructor, move_constructor, copy_assignment, move_assignment;
    /* The usual class operators that a delete expression on this type would call, inherited ones included. */
    IrKey operator_delete, operator_delete_array;
    /* What library code may call on it: constructors (the implicit default one too, if it does anything),
     * operator() with every instantiation, allocate, deallocate, and a static cleanup. */
    const IrKey *methods;
    uint32_t method_count;
} IrType;

/* ---- Instructions ---- */

typedef enum {
    IR_UNKNOWN,  /* a value that the IR does not follow */
    IR_REGISTER, /* value: its number */
    IR_CONSTANT, /* value: the integer; a null pointer is 0 */
    IR_SLOT,     /* the address of a local; value: index into IrBody.slots */
    IR_GLOBAL,   /* the address of a global; value: its key */
    IR_FUNCTION, /* the address of a function; value: its key */
    IR_STRING,   /* the address of a string literal; value: a hash of the text, shifted left by 16, plus its length
                    (0xffff if longer) */
} IrOperandKind;

typedef struct {
    IrOperandKind kind;
    int64_t value;
} IrOperand;

/* a, b, c are the first operands. */
typedef enum {
    IR_MOVE,   /* result = a */
    IR_BINARY, /* result = a `variant` b, an IrOperator. `!x` is x == 0, `-x` is 0 - x, `~x` is x ^ -1.
                  For < and <=, `type` is that of the operands. */
    IR_OFFSET, /* result = a + b * amount: pointer arithmetic and subscripts; amount 0 if the stride is unknown */
    IR_FIELD,  /* result = a + amount, the address of the field `symbol` of the record `type` */
    IR_BASE,   /* result = a + amount (negative for a downcast), now pointing to `type`; null stays null */
    IR_LOAD,   /* result = the scalar of `type` at a */
    IR_STORE,  /* the scalar of `type` at a = b */
    IR_ZERO,   /* the object of `type` at a is filled with zeroes */
    IR_COPY,   /* the record or array of `type` at a is made from the one at b; `variant` is an IrCopyKind. Stands for
                  every implicit, defaulted or trivial copy or move, and for all those of library types. */
    /* result = symbol(operands...). With IR_INDIRECT there is no symbol, and a is the callee. With IR_RESULT_ADDRESS
     * the last operand is where a record result is built. `type` is the result's type. If the callee's only parameter
     * is a void *, amount is the key of what the argument pointed to before any implicit conversion. */
    IR_CALL,
    /* result = storage for `type` (the element type of an array), from the operator `symbol` (0: a usual global
     * one). a is the element count (1 for a scalar), b... are the placement arguments; amount is the size of the
     * array cookie. The initialization follows as separate instructions. */
    IR_NEW,
    /* A whole delete expression on a, destructor included. `type` is the static pointee (the element type of an
     * array), `symbol` the class's operator delete (0: a global one). `variant` is 1 if the pointee is const or
     * volatile. */
    IR_DELETE,
    IR_DESTROY,   /* runs the destructor of `type` (possibly an array) at a, with those of its members and bases */
    IR_SCOPE_END, /* the storage of the slot a ends; only needed for slots of inner scopes */
    IR_ESCAPE,    /* code that the IR cannot express (asm, a thrown object) may keep or change the operands */
} IrOpcode;

typedef enum {
    IR_ADD,
    IR_SUBTRACT, /* also of two pointers, in bytes */
    IR_MULTIPLY,
    IR_DIVIDE,
    IR_REMAINDER,
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_EQUAL,
    IR_NOT_EQUAL,
    IR_LESS,
    IR_LESS_EQUAL, /* > and >= swap their operands */
} IrOperator;

typedef enum {
    IR_COPY_BYTES, /* C assignment, memcpy, a trivially copyable class */
    IR_COPY_CONSTRUCT,
    IR_MOVE_CONSTRUCT,
    IR_COPY_ASSIGN,
    IR_MOVE_ASSIGN,
} IrCopyKind;

enum {
    IR_IN_MACRO = 1 << 0,     /* written in a macro's body, so the text at `range` is the macro's use */
    IR_ARRAY = 1 << 1,        /* new, delete: the array form */
    IR_FORM_UNKNOWN = 1 << 2, /* new, delete: array or not could not be determined */
    IR_GLOBAL_SCOPE = 1 << 3, /* new, delete: written with :: */
    IR_ALIGNED = 1 << 4,      /* new, delete: the operator takes std::align_val_t, written or implied by the type */
    IR_NOTHROW = 1 << 5,      /* new: the standard nothrow form */
    IR_IN_PLACE = 1 << 6,     /* new: the standard void * form; b is the storage */
    IR_UNPAIRED = 1 << 7,     /* new: lookup finds no operator delete that matches the placement form `symbol` */
    IR_VIRTUAL = 1 << 8,      /* call, destroy: dispatched on the dynamic type. base: across a virtual base. */
    IR_INDIRECT = 1 << 9,     /* call: through a pointer */
    IR_RESULT_ADDRESS = 1 << 10,
    IR_INITIALIZES_NEW = 1 << 11, /* call, copy: builds the object of the preceding IR_NEW, whose result is a */
    IR_EXPLICIT = 1 << 12,        /* destroy: written by the user, pseudo-destructors too */
    IR_IN_TRY = 1 << 13,          /* `unwind` can lead to a handler of this function */
    IR_HAND_OVER = 1 << 14,       /* delete, call, in models only: an owner promises this release for later */
    IR_BY_OWNER = 1 << 15,        /* the same: the owner keeps that promise */
    IR_SHARED_OWNER = IR_HAND_OVER | IR_BY_OWNER, /* both at once, since the last copy is not followed */
};

#define IR_NONE UINT32_MAX

typedef struct {
    uint8_t opcode, variant;
    uint16_t flags;
    uint32_t result;                       /* a register, or IR_NONE */
    uint32_t first_operand, operand_count; /* in IrBody.operands */
    uint32_t unwind; /* call, new, copy: the block that an exception goes to; IR_NONE leaves the function at once */
    IrRange range;
    IrKey type, symbol;
    int64_t amount;
} IrInstruction;

typedef enum {
    IR_HALT,   /* unreachable, or after a call that never returns */
    IR_JUMP,   /* to next[0] */
    IR_BRANCH, /* to next[0] if `operand` is not zero, else to next[1]; &&, ||, ?: and switch become branches */
    IR_RETURN, /* `operand`; unknown for void and record results */
    IR_THROW,  /* starts an exception of `type` (0: rethrows) and goes to next[0], or leaves if that is IR_NONE */
    IR_CATCH,  /* to next[0] if the exception is a `type` (0: any), which ends it; else to next[1] */
    IR_RESUME, /* the exception leaves the function; its cleanups have run */
} IrExit;

typedef struct {
    uint32_t first_instruction, instruction_count;
    uint32_t first_live, live_count; /* in IrBody.live: the registers that are live on entry, ascending */
    IrExit exit;
    uint32_t next[2];
    IrRange range; /* of the exit; the closing brace for an implicit return */
    IrOperand operand;
    IrKey type;
} IrBlock;

/* A local or temporary that needs an address. */
typedef struct {
    const char *name; /* NULL for a temporary */
    IrKey type;
    int64_t alignment; /* with any alignas; 0 if that could not be evaluated */
    IrRange range;     /* of the name */
} IrSlot;

/* Block 0 is the entry, and no edge leads to it. Blocks are all reachable and stand in reverse postorder, with the
 * blocks of a loop before those that follow it, so an edge to the same or a lower number closes a loop.
 * On entry, registers 0.. hold the parameters and then, for a record result, the address to build it at. */
typedef struct {
    const IrBlock *blocks;
    const IrInstruction *instructions;
    const IrOperand *operands;
    const uint32_t *live;
    const IrSlot *slots;
    uint32_t block_count, instruction_count, operand_count, live_count, slot_count, register_count;
    /* Equal in two units if and only if the bodies are; independent of positions and of the order of IrUnit.files. */
    uint64_t hash;
} IrBody;

/* ---- Functions and globals ---- */

enum {
    IR_FUNCTION_METHOD = 1 << 0,      /* takes `this` */
    IR_FUNCTION_CONSTRUCTOR = 1 << 1, /* the body initializes every base and member, written or not */
    IR_FUNCTION_DESTRUCTOR = 1 << 2,  /* the body is the written one alone, without members and bases */
    IR_FUNCTION_VIRTUAL = 1 << 3,
    IR_FUNCTION_CONST = 1 << 4,
    IR_FUNCTION_NORETURN = 1 << 5,
    IR_FUNCTION_NOEXCEPT = 1 << 6, /* noexcept or throw(); everything when exceptions are off */
    IR_FUNCTION_INLINE = 1 << 7,   /* written with the keyword */
    IR_FUNCTION_VARIADIC = 1 << 8,
    IR_FUNCTION_INTERNAL = 1 << 9,   /* no other file can name it */
    IR_FUNCTION_SYSTEM = 1 << 10,    /* first declared in a system header, or a builtin */
    IR_FUNCTION_PATTERN = 1 << 11,   /* a template's own body, or a member of one */
    IR_FUNCTION_PUBLIC = 1 << 12,    /* not a private or protected member */
    IR_FUNCTION_SYNTHETIC = 1 << 13, /* not written: an implicit constructor, a global's initializer, a thunk */
    IR_FUNCTION_PURE = 1 << 14,      /* __attribute__((pure)) or ((const)) */
};

typedef struct {
    IrKey type;
    bool points_to_const;
} IrParameter;

/* What GCC's malloc(deallocator) and Clang's ownership_* attributes say. */
typedef enum {
    IR_RETURNS_FOR,    /* malloc(name, index): `name` is the deallocator, which takes the block as `parameter` */
    IR_RETURNS_FAMILY, /* ownership_returns(name) */
    IR_TAKES_FAMILY,   /* ownership_takes(name, index) */
    IR_HOLDS_FAMILY,   /* ownership_holds(name, index) */
} IrOwnershipKind;

typedef struct {
    IrOwnershipKind kind;
    const char *name;
    uint32_t parameter; /* from 0, `this` included */
} IrOwnership;

typedef struct {
    IrKey key;
    /* Qualified, without template arguments, parameters or inline namespaces: "std::vector::push_back",
     * "Pool::operator new[]", "Pool::~Pool", "free". Builtins lose their "__builtin_". */
    const char *name;
    const char *linkage_name; /* mangled; only for constructors, destructors and operators new and delete with a body */
    uint32_t flags;
    IrRange range; /* of the name, in the definition if there is one */
    IrKey owner;   /* the record that it is a member of, static or not */
    IrKey result;
    const IrParameter *parameters; /* `this` included */
    uint32_t parameter_count;
    const IrKey *overrides; /* the methods that it directly overrides */
    uint32_t override_count;
    const IrOwnership *ownership;
    uint32_t ownership_count;
    IrKey pattern;      /* the template that it instantiates, unless that is a library's */
    const IrBody *body; /* NULL if it is only declared, is in namespace std, or holds a parse error */
} IrFunction;

enum {
    IR_GLOBAL_DEFINED = 1 << 0, /* this unit defines it */
    IR_GLOBAL_CONST = 1 << 1,
    IR_GLOBAL_VOLATILE = 1 << 2,
    IR_GLOBAL_SYSTEM = 1 << 3,
    IR_GLOBAL_LOCAL = 1 << 4, /* a static local */
};

/* Any variable of static or thread storage. */
typedef struct {
    IrKey key;
    const char *name; /* qualified */
    IrKey type;
    uint32_t flags;
    int64_t alignment; /* with any alignas; 0 if that could not be evaluated */
    IrRange range;     /* of the name */
    /* A synthetic function with no parameters that stores the initial value, or 0 if that is all zeroes. A static local
     * whose initializer reads locals has none: its function initializes it, under a branch on an unknown value. */
    IrKey initializer;
} IrGlobal;

typedef struct {
    Arena *arena; /* owns the unit and all that it points to */
    const IrFile *files;
    const IrType *types;
    const IrFunction *functions;
    const IrGlobal *globals;
    uint32_t file_count, type_count, function_count, global_count;
    int64_t new_alignment; /* __STDCPP_DEFAULT_NEW_ALIGNMENT__ of the target */
    int64_t pointer_size;
} IrUnit;
