/* The state of one function's lowering, and the steps that its files offer each other. */
#pragma once

#include "frontend/lower/unit.h"
#include "ir/builder.h"

#define UNKNOWN ((IrOperand){IR_UNKNOWN, 0})

/* What an expression gives: a scalar, or the address of the object that it names or has built. */
typedef struct {
    IrOperand operand;
    bool is_address;
} Value;

typedef enum {
    CLEANUP_DESTROY,
    CLEANUP_CALL,      /* the cleanup attribute */
    CLEANUP_SCOPE_END, /* skipped by returns and exceptions */
    CLEANUP_ESCAPE,    /* storage whose new expression frees it if the initializer throws */
    CLEANUP_TRY,       /* does nothing, but exceptions stop here */
} CleanupKind;

/* Something to do on leaving a scope. Cleanups form a tree, so a place in the function is a pointer into it. */
typedef struct Cleanup {
    CleanupKind kind;
    IrOperand address;
    Type *type;
    Function *function;
    IrRange range;   /* where the object is made */
    IrOperand guard; /* if a register: nonzero when the object was made, in a conditional part of an expression */
    bool only_unwinds, is_cancelled;
    bool is_result; /* a local that is built as the function's result, so returns skip it */

    /* Filled in when it is pushed. */
    struct Cleanup *outer;
    uint32_t depth;
    uint32_t unwind; /* the block that runs it and all outer ones for an exception; 0 until one is needed */
    bool in_try;
} Cleanup;

/* A block to go to, and the cleanups that are in force there. */
typedef struct {
    uint32_t block;
    Cleanup *cleanups;
} Target;

typedef struct Switch Switch;

/* A node that has been evaluated already and may be met again. */
typedef struct {
    const Node *node;
    Value value;
} Shared;

typedef struct {
    Unit *unit;
    Function *function;
    IrBuilder *builder;
    Arena *arena;           /* dies with the body */
    GHashTable *locals;     /* a declaration to the IrOperand of its address */
    GArray *labels, *gotos; /* NULL while empty */
    IrOperand self, result_address;
    IrOperand initialized_object; /* what `this` means in a default member initializer, if not `self` */

    Cleanup *cleanups;
    Cleanup *extended;           /* the temporaries that the current declaration keeps alive, linked by `outer` */
    uint32_t before_conditional; /* the block before the outermost ?:, && or || being lowered, or IR_NONE */
    Target break_target, continue_target;
    Switch *current_switch;
    Shared shared;
    Global *static_owner; /* the global being initialized, which its temporaries must outlive */
    uint32_t scope_depth, loop_depth;

    uint32_t depth, instruction_count;
    bool has_error;
    const char *refusal;
} Body;

/* ---- emit.c ---- */

/* Guards a recursive step. If it returns true, `body->depth--` must follow. */
bool descend(Body *body, const Node *node);
Nodes children_of(Body *body, const Node *node);
/* NULL if it has none. */
const Node *first_child(Body *body, const Node *node);
const Node *last_child(Body *body, const Node *node);
Type *type_of_node(Body *body, const Node *expression);
CXCursor referenced_by(Body *body, const Node *node);
IrRange range_of(Body *body, const Node *node);
/* Of the node's last character. */
IrRange end_of(Body *body, const Node *node);

/* An instruction at the node, which may be NULL. */
IrInstruction instruction_at(Body *body, IrOpcode opcode, const Node *node, Type *type);
/* Gives the instruction a result register if it has a result, and returns that. */
IrOperand emit(Body *body, IrInstruction instruction, const IrOperand *operands, uint32_t count);
#define EMIT(body, instruction, ...)                                                                                   \
    emit((body), (instruction), (IrOperand[]){__VA_ARGS__}, sizeof((IrOperand[]){__VA_ARGS__}) / sizeof(IrOperand))

void emit_move(Body *body, IrOperand target, IrOperand source);
IrOperand emit_binary(Body *body, IrOperator operation, IrOperand left, IrOperand right);
IrOperand emit_offset(Body *body, IrOperand pointer, IrOperand index, int64_t stride);
IrOperand emit_field(Body *body, IrOperand object, Field *field);
/* Converts between a class and one of its bases, in either direction. */
IrOperand emit_base(Body *body, IrOperand object, Type *from, Type *to);
IrOperand emit_load(Body *body, IrOperand address, Type *type);
void emit_store(Body *body, const Node *where, IrOperand address, IrOperand value, Type *type);
void emit_zero(Body *body, const Node *where, IrOperand address, Type *type);
void emit_copy(Body *body, const Node *where, IrCopyKind kind, IrOperand target, IrOperand source, Type *type);
void emit_escape(Body *body, const Node *where, IrOperand operand);
/* Completes `call` for the callee, which is NULL if it is indirect, and emits it. */
IrOperand emit_call(Body *body, IrInstruction call, Function *callee, const IrOperand *operands, uint32_t count);
IrOperand new_temporary(Body *body, const Node *where, Type *type);

void jump_to(Body *body, uint32_t block);
void branch_on(Body *body, IrRange range, IrOperand condition, uint32_t if_true, uint32_t if_false);
/* Falls through into the block. */
void continue_in(Body *body, uint32_t block);

static inline Value scalar_value(IrOperand operand) {
    return (Value){operand, false};
}

static inline Value address_value(IrOperand operand) {
    return (Value){operand, true};
}

/* ---- cleanup.c ---- */

Cleanup *push_cleanup(Body *body, Cleanup cleanup);
/* Arranges for a temporary to be destroyed: with its full expression, or with the declaration that extends it. */
void push_temporary(Body *body, const Node *where, IrOperand address, Type *type, bool is_extended);
void push_extended_temporaries(Body *body);
/* Emits the cleanups from the current ones out to `kept`, at `where` or else where each object is made. */
void run_cleanups(Body *body, const Cleanup *kept, IrRange where, bool returns);
/* The same, and leaves them for good. `scope` is the statement that ends, or NULL for a full expression. */
void pop_cleanups(Body *body, Cleanup *kept, const Node *scope);
/* Where an exception goes from here; IR_NONE if straight out of the function. */
uint32_t unwind_block(Body *body);
void allow_unwinding(Body *body, IrInstruction *instruction);
/* Brackets a part of an expression that may not run; `start` is a block that always runs before it. Pass the first
 * one's result to the second. */
uint32_t begin_conditional(Body *body, uint32_t start);
void end_conditional(Body *body, uint32_t before);

/* ---- expression.c ---- */

/* Skips parentheses and whatever else changes neither the value nor the object. */
const Node *skip_wrappers(Body *body, const Node *expression);
/* Skips implicit conversions too. */
const Node *skip_implicit(Body *body, const Node *expression);
/* Whether the expression makes a new record or array rather than naming one. */
bool builds_object(Body *body, const Node *expression);
/* Builds the value in a temporary, which a declaration may extend, and returns its address. */
IrOperand materialize(Body *body, const Node *expression, bool is_extended);
Value evaluate(Body *body, const Node *expression);
/* Evaluates a skipped expression by its own form, without giving an object that it builds a temporary first. */
Value evaluate_form(Body *body, const Node *expression);
/* A scalar; for a record, array or function, its address. */
IrOperand lower_value(Body *body, const Node *expression);
/* What a reference would bind to. */
IrOperand lower_address(Body *body, const Node *expression);
/* Evaluates the children of a form that the IR cannot express, and lets go of what they give. */
Value lower_opaque(Body *body, const Node *expression);

/* ---- variable.c ---- */

void bind_local(Body *body, CXCursor declaration, IrOperand address);
IrOperand new_variable_slot(Body *body, CXCursor declaration, Type *type);
/* The named return value optimization, without which a class with a shallow copy would seem to release twice. */
bool is_result_variable(Body *body, CXCursor declaration);
void lower_declaration(Body *body, CXCursor declaration);
Value lower_variable_use(Body *body, const Node *reference);
Value lower_member(Body *body, const Node *member);
IrOperand lower_this(Body *body);

/* ---- operator.c ---- */

Value lower_unary(Body *body, const Node *expression);
Value lower_binary(Body *body, const Node *expression);
Value lower_subscript(Body *body, const Node *expression);
Value lower_cast(Body *body, const Node *cast);
enum CXBinaryOperatorKind binary_operator(Body *body, const Node *expression);
/* The number as a value of that integer type. */
int64_t wrap_to_type(int64_t number, Type *type);

/* ---- condition.c ---- */

void lower_branch(Body *body, const Node *condition, uint32_t if_true, uint32_t if_false);
/* && and || as values. */
Value lower_logical(Body *body, const Node *expression);
/* ?: in both forms. An object is built at `target`, which is otherwise NULL. */
Value lower_conditional(Body *body, const Node *expression, const IrOperand *target);

/* ---- call.c ---- */

typedef struct {
    IrOperand *items; /* with room for one more at the end */
    uint32_t count;
} Operands;

/* An object is built at `target`, which is otherwise NULL. */
Value lower_call(Body *body, const Node *call, const IrOperand *target);
const Node *call_argument(Body *body, const Node *call, uint32_t index);
/* The function that a call names, or NULL. */
Function *direct_callee(Body *body, const Node *call);
/* A reference's address, or else the value. */
IrOperand lower_argument(Body *body, const Node *argument);
/* A construction in two steps, between which a new expression allocates. Operand 0 is left for the object. */
Operands lower_constructor_arguments(Body *body, const Node *construction);
void construct(Body *body, const Node *construction, Operands operands, IrOperand object, uint16_t flags);

/* ---- intrinsic.c ---- */

/* Lowers a call that needs no IR_CALL and returns true, or does nothing. */
bool lower_intrinsic(Body *body, const Node *call, Function *callee, Value *result);
/* The argument that a hint such as __builtin_expect passes on, or NULL. */
const Node *hinted_value(Body *body, const Node *call);

/* ---- initializer.c ---- */

/* Makes the object of `type`, which may be a reference, at `target`. */
void initialize(Body *body, const Node *initializer, IrOperand target, Type *type);
void initialize_by_default(Body *body, IrOperand target, Type *type);
/* The members and bases of a default constructor that Clang has not defined. */
void lower_default_constructor(Body *body);

/* ---- allocation.c ---- */

Value lower_new(Body *body, const Node *expression);
Value lower_delete(Body *body, const Node *expression);

/* ---- lambda.c ---- */

void lower_lambda(Body *body, const Node *lambda, IrOperand target);
/* The address of what the current lambda captured for a declaration, or for `this` if that is NULL. */
bool find_capture(Body *body, const void *declaration, IrOperand *address, const Field **field);
/* The function that a lambda without captures converts to. */
IrOperand lambda_thunk(Body *body, Type *closure, const Type *pointer);
void lower_thunk(Body *body);

/* ---- statement.c ---- */

/* NULL is the empty statement. */
void lower_statement(Body *body, const Node *statement);
/* A statement with a scope of its own, braces or not. */
void lower_scope(Body *body, const Node *statement);
/* `target` is where the last statement's object is built, or NULL. */
Value lower_statement_expression(Body *body, const Node *expression, const IrOperand *target);
/* A condition as a full expression. */
void lower_condition(Body *body, const Node *condition, uint32_t if_true, uint32_t if_false);
void lower_return(Body *body, const Node *value, IrRange range);

/* ---- jump.c ---- */

/* Runs the cleanups on the way. */
void leave_to(Body *body, Target target, IrRange where);
void lower_switch(Body *body, const Node *statement);
/* Each starts the label's block and returns the statement that it stands before. */
const Node *lower_case(Body *body, const Node *label);
const Node *lower_label(Body *body, const Node *label);
void lower_goto(Body *body, const Node *statement);
/* Gives the gotos their cleanups, now that every label's scope is known. */
void resolve_gotos(Body *body);

/* ---- loop.c ---- */

/* while and for */
void lower_loop(Body *body, const Node *statement);
void lower_do(Body *body, const Node *statement);
void lower_range_for(Body *body, const Node *statement);

/* ---- exception.c ---- */

void lower_throw(Body *body, const Node *expression);
/* A try statement in two steps, between which a constructor's initializers may run. */
Cleanup *begin_try(Body *body);
void finish_try(Body *body, const Node *statement, Cleanup *region, bool rethrows);
