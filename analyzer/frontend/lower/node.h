/* The facts about Clang's syntax tree that libclang's functions do not give: a node's exact class, value category and
 * cast kind, the form of a new or delete, and the children that cursors skip (implicit initializers, default arguments,
 * the init statement of a switch).
 *
 * They are read from the nodes that cursors point to. That layout is part of LLVM's C++ ABI, which is frozen within a
 * major release, so the build insists on one release. No other file knows the layout. */
#pragma once

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stdint.h>

/* A statement or an expression. */
typedef struct Node Node;

typedef struct {
    const Node *const *items;
    uint32_t count;
} Nodes;

/* NOLINTBEGIN(readability-identifier-naming): these enumerators carry Clang's names. */
typedef enum {
    NODE_None,
#define STMT(name, parent) NODE_##name,
#define ABSTRACT_STMT(statement)
#include <clang/AST/StmtNodes.inc>
} NodeClass;

typedef enum {
#define CAST_OPERATION(name) CAST_##name,
#include <clang/AST/OperationKinds.def>
} CastKind;

typedef enum {
#define ATTR(name) ATTRIBUTE_##name,
#include <clang/Basic/AttrList.inc>
} AttributeKind;
/* NOLINTEND(readability-identifier-naming) */

/* ---- Any node ---- */

/* NULL if the cursor is no statement or expression. */
const Node *node_of(CXCursor cursor);
CXCursor node_cursor(CXTranslationUnit unit, const Node *node);
NodeClass node_class(const Node *node);
bool node_is_expression(const Node *node);

/* ---- Expressions ---- */

/* Unlike clang_getCursorType, this keeps an array parameter a pointer. */
CXType node_type(CXTranslationUnit unit, const Node *expression);
bool node_is_glvalue(const Node *expression);
bool node_is_dependent(const Node *expression);
bool node_has_error(const Node *expression);

/* The operand of a cast, the object of a member access, or what a wrapper with no syntax of its own stands for. */
const Node *node_operand(const Node *expression);
bool node_is_cast(const Node *expression);
CastKind node_cast_kind(const Node *cast);
bool node_is_lifetime_extended(const Node *materialization);
/* The parameter of a default argument, the field of a default initializer, or the constructor of a construction. */
CXCursor node_declaration(CXTranslationUnit unit, const Node *expression);
/* Which association a _Generic expression selects, and how many it has. */
void node_generic_choice(const Node *selection, uint32_t *index, uint32_t *count);
Nodes node_capture_initializers(const Node *lambda);

typedef struct {
    bool is_elidable, zeroes_first, builds_base;
} Construction;
Construction node_construction(const Node *construction);

/* An initializer list with its braces completed and its designators resolved. */
typedef struct {
    Nodes elements;       /* bases first; NULL for one that is left alone */
    const Node *filler;   /* of an array: what initializes the other elements */
    CXCursor union_field; /* of a union */
} InitializerList;
InitializerList node_initializer_list(CXTranslationUnit unit, const Node *list);

/* A new or delete expression. In a template pattern, the operators may be null cursors. */
typedef struct {
    bool is_array, is_global, is_aligned, stores_count;
    CXCursor operator_new, operator_delete;
    const Node *count, *initializer, *operand;
    Nodes placement;
} Allocation;
Allocation node_new(CXTranslationUnit unit, const Node *expression);
Allocation node_delete(CXTranslationUnit unit, const Node *expression);

/* ---- Statements ---- */

/* The parts of an if, switch, while, for or range-for statement, NULL where missing. */
typedef struct {
    const Node *init, *variable, *condition, *increment, *body, *otherwise;
    const Node *range, *begin, *end;             /* range-for: its hidden declarations; `variable` is the loop's own */
    bool is_constexpr, is_consteval, is_negated; /* if constexpr, if consteval, if !consteval */
} Control;
Control node_control(const Node *statement);

/* What a declaration statement declares, hidden variables included. Past the last one, a null cursor. */
CXCursor node_declared(CXTranslationUnit unit, const Node *statement, uint32_t index);

/* ---- Declarations ---- */

/* Of a variable, parameter, field or function. */
CXType declaration_type(CXCursor declaration);
/* The function or class that a template declares; any other declaration is returned as it is. */
CXCursor declaration_without_template(CXCursor declaration);
bool declaration_is_implicit(CXCursor declaration);
bool declaration_is_explicit_object(CXCursor parameter);
/* What a structured binding's name stands for. NULL while that is dependent, and for any other declaration. */
const Node *declaration_binding(CXCursor binding);
/* Whether every return in a local variable's scope returns it, so that compilers build it as the result. */
bool variable_is_result(CXCursor variable);
bool field_has_initializer(CXCursor field);
bool type_is_dependent(CXType type);

typedef struct {
    bool is_trivial, is_constexpr, has_inline_keyword, is_noexcept, has_noreturn_type;
} FunctionTraits;
FunctionTraits function_traits(CXCursor function);

typedef struct {
    bool is_polymorphic, is_closure, has_virtual_bases, has_declared_constructor, has_trivial_default_constructor,
        has_trivial_destructor;
} ClassTraits;
/* All false but the trivial members for a C structure. */
ClassTraits class_traits(CXCursor definition);

/* One step of a constructor before its body. */
typedef struct {
    CXCursor member; /* a null cursor for a base or a delegation; it may stand in an anonymous union */
    const Node *value;
    bool is_virtual_base;
} MemberInitializer;
/* The definition's children must have been visited, which loads these from a precompiled header. */
uint32_t constructor_initializer_count(CXCursor definition);
MemberInitializer constructor_initializer(CXCursor definition, uint32_t index);

/* ---- Attributes ---- */

AttributeKind attribute_kind(CXCursor attribute);
/* As written, with any underscores. */
const char *attribute_name(CXCursor attribute);

typedef struct {
    const Node *expression; /* aligned: its value. malloc: the deallocator. */
    CXType type;            /* alignas with a type; otherwise without data */
    CXCursor function;      /* cleanup */
    const char *family;     /* ownership */
    uint32_t parameter_count;
} AttributeArguments;
AttributeArguments attribute_arguments(CXCursor attribute);
/* Of an ownership or malloc attribute: a parameter's number from 0, `this` included. */
uint32_t attribute_parameter(CXCursor attribute, uint32_t index);
