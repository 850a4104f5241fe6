/* The layout of Clang 22's nodes on 64-bit little-endian hosts. Each structure mirrors the start of the class that it
 * is named after; `clang -Xclang -fdump-record-layouts` on clang/AST/ExprCXX.h prints the originals. */
#include "frontend/lower/node.h"

#include <stddef.h>

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Clang's nodes differ on this host");

enum {
    CLASS_BITS = 9,
    EXPRESSION_BITS = 19,
    TAG_MASK = 7,        /* the low bits in which LLVM's pointer unions keep their tag */
    QUALIFIER_MASK = 15, /* those in which a QualType keeps its qualifiers */
    VALUE_DEPENDENT = 8,
    TYPE_DEPENDENT = 4,
    HAS_ERROR = 16,
};

/* NOLINTBEGIN(readability-identifier-naming): these enumerators carry Clang's names. */
enum {
#define DECL(name, parent) DECLARATION_##name,
#define ABSTRACT_DECL(declaration)
#include <clang/AST/DeclNodes.inc>
};

enum {
#define STMT(name, parent)
#define ABSTRACT_STMT(statement)
#define STMT_RANGE(base, first, last) FIRST_##base = NODE_##first, LAST_##base = NODE_##last,
#include <clang/AST/StmtNodes.inc>
};
/* NOLINTEND(readability-identifier-naming) */

struct Node {
    uint64_t node_class : CLASS_BITS, value_kind : 2, : 3, dependence : 5;
    void *type;
};

static const void *untagged(uintptr_t pointer) {
    return (const void *)(pointer & ~(uintptr_t)TAG_MASK);
}

static CXType make_type(CXTranslationUnit unit, void *type) {
    return (CXType){type ? CXType_Unexposed : CXType_Invalid, {type, unit}};
}

static CXCursor make_declaration(CXTranslationUnit unit, const void *declaration) {
    if (!declaration)
        return clang_getNullCursor();
    /* The second word says "first in its group", as in the cursors that libclang compares this one with. */
    CXCursor cursor = {CXCursor_UnexposedDecl, 0, {declaration, (const void *)1, unit}};
    cursor.kind = clang_getCanonicalCursor(cursor).kind;
    return cursor;
}

/* ---- Any node ---- */

const Node *node_of(CXCursor cursor) {
    return clang_isExpression(cursor.kind) || clang_isStatement(cursor.kind) ? cursor.data[1] : NULL;
}

CXCursor node_cursor(CXTranslationUnit unit, const Node *node) {
    enum CXCursorKind kind = node_is_expression(node) ? CXCursor_UnexposedExpr : CXCursor_UnexposedStmt;
    /* The kinds that libclang's accessors insist on. */
    switch (node_class(node)) {
    case NODE_StringLiteral:
        kind = CXCursor_StringLiteral;
        break;
    case NODE_CallExpr:
    case NODE_CXXMemberCallExpr:
    case NODE_CXXOperatorCallExpr:
        kind = CXCursor_CallExpr;
        break;
    default:
        break;
    }
    return (CXCursor){kind, 0, {NULL, node, unit}};
}

NodeClass node_class(const Node *node) {
    return (NodeClass)node->node_class;
}

bool node_is_expression(const Node *node) {
    return node->node_class >= FIRST_Expr && node->node_class <= LAST_Expr;
}

/* ---- Expressions ---- */

/* Most expressions continue with pointers: to an operand, a declaration, or a tagged choice of both. */
typedef struct {
    Node header;
    uintptr_t pointers[];
} Expression;

static uintptr_t pointer_at(const Node *expression, size_t index) {
    return ((const Expression *)expression)->pointers[index];
}

CXType node_type(CXTranslationUnit unit, const Node *expression) {
    return make_type(unit, expression->type);
}

bool node_is_glvalue(const Node *expression) {
    return expression->value_kind != 0;
}

bool node_is_dependent(const Node *expression) {
    return expression->dependence & (TYPE_DEPENDENT | VALUE_DEPENDENT);
}

bool node_has_error(const Node *expression) {
    return expression->dependence & HAS_ERROR;
}

const Node *node_operand(const Node *expression) {
    return untagged(pointer_at(expression, 0));
}

bool node_is_cast(const Node *expression) {
    return expression->node_class >= FIRST_CastExpr && expression->node_class <= LAST_CastExpr;
}

CastKind node_cast_kind(const Node *cast) {
    typedef struct {
        uint64_t : EXPRESSION_BITS, kind : 7;
    } CastExpr;
    return (CastKind)((const CastExpr *)cast)->kind;
}

bool node_is_lifetime_extended(const Node *materialization) {
    return pointer_at(materialization, 0) & TAG_MASK;
}

CXCursor node_declaration(CXTranslationUnit unit, const Node *expression) {
    return make_declaration(unit, untagged(pointer_at(expression, 0)));
}

void node_generic_choice(const Node *selection, uint32_t *index, uint32_t *count) {
    typedef struct {
        Node header;
        uint32_t association_count : 15, result_index : 15;
    } GenericSelectionExpr;
    *index = ((const GenericSelectionExpr *)selection)->result_index;
    *count = ((const GenericSelectionExpr *)selection)->association_count;
}

Nodes node_capture_initializers(const Node *lambda) {
    typedef struct {
        uint32_t bits, capture_count : 16;
        void *type;
        uint32_t locations[4];
        const Node *initializers[];
    } LambdaExpr;
    const LambdaExpr *layout = (const LambdaExpr *)lambda;
    return (Nodes){layout->initializers, layout->capture_count};
}

Construction node_construction(const Node *construction) {
    enum { NON_VIRTUAL_BASE = 1, VIRTUAL_BASE = 2 };
    typedef struct {
        uint64_t : EXPRESSION_BITS, is_elidable : 1, : 3, zeroes_first : 1, kind : 3;
    } CXXConstructExpr;
    const CXXConstructExpr *layout = (const CXXConstructExpr *)construction;
    return (Construction){layout->is_elidable, layout->zeroes_first,
                          layout->kind == NON_VIRTUAL_BASE || layout->kind == VIRTUAL_BASE};
}

static InitializerList make_list(CXTranslationUnit unit, Nodes elements, uintptr_t filler_or_field) {
    bool is_field = filler_or_field & TAG_MASK;
    return (InitializerList){elements, is_field ? NULL : untagged(filler_or_field),
                             make_declaration(unit, is_field ? untagged(filler_or_field) : NULL)};
}

InitializerList node_initializer_list(CXTranslationUnit unit, const Node *list) {
    enum { IS_SEMANTIC_FORM = 4 };
    typedef struct {
        Node header;
        const Node **begin, **end, **capacity;
        uint32_t braces[2];
        uintptr_t other_form, filler_or_field;
    } InitListExpr;
    typedef struct {
        Node header;
        uint32_t count, written_count, locations[3];
        uintptr_t filler_or_field;
        const Node *elements[];
    } CXXParenListInitExpr;

    if (node_class(list) == NODE_CXXParenListInitExpr) {
        const CXXParenListInitExpr *layout = (const CXXParenListInitExpr *)list;
        return make_list(unit, (Nodes){layout->elements, layout->count}, layout->filler_or_field);
    }
    const InitListExpr *layout = (const InitListExpr *)list;
    if (!(layout->other_form & IS_SEMANTIC_FORM) && untagged(layout->other_form))
        layout = untagged(layout->other_form);
    return make_list(unit, (Nodes){layout->begin, (uint32_t)(layout->end - layout->begin)}, layout->filler_or_field);
}

Allocation node_new(CXTranslationUnit unit, const Node *expression) {
    typedef struct {
        uint32_t : EXPRESSION_BITS,
                   is_global : 1,
                   is_array : 1,
                   is_aligned : 1,
                   : 1,
                   delete_wants_size : 1,
                   has_initializer : 1;
        uint32_t placement_count;
        const void *type, *operator_new, *operator_delete, *written_type;
        uint32_t locations[4];
        const Node *children[];
    } CXXNewExpr;
    const CXXNewExpr *layout = (const CXXNewExpr *)expression;
    return (Allocation){
        .is_array = layout->is_array,
        .is_global = layout->is_global,
        .is_aligned = layout->is_aligned,
        .stores_count = layout->delete_wants_size,
        .operator_new = make_declaration(unit, layout->operator_new),
        .operator_delete = make_declaration(unit, layout->operator_delete),
        .count = layout->is_array ? layout->children[0] : NULL,
        .initializer = layout->has_initializer ? layout->children[layout->is_array] : NULL,
        .placement = {layout->children + layout->is_array + layout->has_initializer, layout->placement_count}};
}

Allocation node_delete(CXTranslationUnit unit, const Node *expression) {
    typedef struct {
        uint64_t : EXPRESSION_BITS, is_global : 1, is_array : 1;
        const void *type, *operator_delete;
        const Node *operand;
    } CXXDeleteExpr;
    const CXXDeleteExpr *layout = (const CXXDeleteExpr *)expression;
    return (Allocation){.is_array = layout->is_array,
                        .is_global = layout->is_global,
                        .operator_new = clang_getNullCursor(),
                        .operator_delete = make_declaration(unit, layout->operator_delete),
                        .operand = layout->operand};
}

/* ---- Statements ---- */

/* Takes the parts that if, switch and while keep in the same order, of which only the present ones have a place. */
static Control take_parts(const Node *const *parts, bool has_init, bool has_variable, bool has_else) {
    const Node *const *rest = parts + has_init + has_variable;
    return (Control){.init = has_init ? parts[0] : NULL,
                     .variable = has_variable ? parts[has_init] : NULL,
                     .condition = rest[0],
                     .body = rest[1],
                     .otherwise = has_else ? rest[2] : NULL};
}

static Control if_parts(const Node *statement) {
    enum { CONSTEXPR = 1, CONSTEVAL = 2, NOT_CONSTEVAL = 3 };
    typedef struct {
        uint64_t : CLASS_BITS, kind : 3, has_else : 1, has_variable : 1, has_init : 1;
        uint32_t parentheses[2];
        const Node *parts[];
    } IfStmt;
    const IfStmt *layout = (const IfStmt *)statement;
    Control control = take_parts(layout->parts, layout->has_init, layout->has_variable, layout->has_else);
    control.is_constexpr = layout->kind == CONSTEXPR;
    control.is_consteval = layout->kind >= CONSTEVAL;
    control.is_negated = layout->kind == NOT_CONSTEVAL;
    return control;
}

Control node_control(const Node *statement) {
    typedef struct {
        uint64_t : CLASS_BITS, has_init : 1, has_variable : 1;
        const void *first_case;
        uint32_t parentheses[2];
        const Node *parts[];
    } SwitchStmt;
    typedef struct {
        uint64_t : CLASS_BITS, has_variable : 1;
        uint32_t parentheses[2];
        const Node *parts[];
    } WhileStmt;
    typedef struct {
        uint64_t bits;
        const Node *init, *variable, *condition, *increment, *body;
    } ForStmt;
    typedef struct {
        uint64_t bits;
        const Node *init, *range, *begin, *end, *condition, *increment, *variable, *body;
    } CXXForRangeStmt;

    switch (node_class(statement)) {
    case NODE_SwitchStmt: {
        const SwitchStmt *s = (const SwitchStmt *)statement;
        return take_parts(s->parts, s->has_init, s->has_variable, false);
    }
    case NODE_WhileStmt: {
        const WhileStmt *s = (const WhileStmt *)statement;
        return take_parts(s->parts, false, s->has_variable, false);
    }
    case NODE_ForStmt: {
        const ForStmt *s = (const ForStmt *)statement;
        return (Control){s->init, s->variable, s->condition, s->increment, .body = s->body};
    }
    case NODE_CXXForRangeStmt: {
        const CXXForRangeStmt *s = (const CXXForRangeStmt *)statement;
        return (Control){s->init, s->variable, s->condition, s->increment, s->body,
                         NULL,    s->range,    s->begin,     .end = s->end};
    }
    default:
        return if_parts(statement);
    }
}

CXCursor node_declared(CXTranslationUnit unit, const Node *statement, uint32_t index) {
    typedef struct {
        uint64_t bits;
        uintptr_t declaration_or_group;
    } DeclStmt;
    typedef struct {
        uint32_t count;
        const void *declarations[];
    } DeclGroup;
    uintptr_t declared = ((const DeclStmt *)statement)->declaration_or_group;
    if (!(declared & TAG_MASK))
        return make_declaration(unit, index == 0 ? untagged(declared) : NULL);
    const DeclGroup *group = untagged(declared);
    return make_declaration(unit, index < group->count ? group->declarations[index] : NULL);
}

/* ---- Declarations ---- */

typedef struct {
    const void *virtual_table, *next, *context;
    uint32_t location, kind : 7, : 2, is_implicit : 1;
    const void *linkage, *name;
    void *type_or_templated; /* a ValueDecl's type, or what a TemplateDecl declares */
} Decl;

typedef struct {
    const void *base_type, *canonical;
    uint64_t : 8, dependence : 5, : 12, exception_specification : 4, : 11, is_noreturn : 1;
} Type;

static const Type *type_layout(CXType type) {
    /* A QualType points to the type or to its extra qualifiers, and both start with a pointer to the type. */
    const Type *common = (const Type *)((uintptr_t)type.data[0] & ~(uintptr_t)QUALIFIER_MASK);
    return common->base_type;
}

CXType declaration_type(CXCursor declaration) {
    return make_type(clang_Cursor_getTranslationUnit(declaration),
                     ((const Decl *)declaration.data[0])->type_or_templated);
}

CXCursor declaration_without_template(CXCursor declaration) {
    if (declaration.kind != CXCursor_FunctionTemplate && declaration.kind != CXCursor_ClassTemplate)
        return declaration;
    return make_declaration(clang_Cursor_getTranslationUnit(declaration),
                            ((const Decl *)declaration.data[0])->type_or_templated);
}

bool declaration_is_implicit(CXCursor declaration) {
    return ((const Decl *)declaration.data[0])->is_implicit;
}

bool declaration_is_explicit_object(CXCursor parameter) {
    typedef struct {
        char variable[100];
        uint32_t this_keyword;
    } ParmVarDecl;
    return ((const ParmVarDecl *)parameter.data[0])->this_keyword != 0;
}

const Node *declaration_binding(CXCursor binding) {
    typedef struct {
        Decl header;
        const void *decomposition;
        const Node *expression;
    } BindingDecl;
    bool is_binding = clang_isDeclaration(binding.kind) && ((const Decl *)binding.data[0])->kind == DECLARATION_Binding;
    return is_binding ? ((const BindingDecl *)binding.data[0])->expression : NULL;
}

bool variable_is_result(CXCursor variable) {
    typedef struct {
        char declarator[96];
        uint32_t : 10, is_nrvo_variable : 1;
    } VarDecl;
    return ((const VarDecl *)variable.data[0])->is_nrvo_variable;
}

bool field_has_initializer(CXCursor field) {
    enum { COPY_INITIALIZER = 1, LIST_INITIALIZER = 2 };
    typedef struct {
        char declarator[68];
        uint32_t : 2, storage : 2;
    } FieldDecl;
    uint32_t storage = ((const FieldDecl *)field.data[0])->storage;
    return storage == COPY_INITIALIZER || storage == LIST_INITIALIZER;
}

bool type_is_dependent(CXType type) {
    return type_layout(type)->dependence & TYPE_DEPENDENT;
}

typedef struct {
    char declarator[80];
    uint64_t : 17, has_inline_keyword : 1, : 5, is_trivial : 1, : 8, constexpr_kind : 2, : 11, initializer_count : 16;
    char rest[80];
    uintptr_t initializers; /* constructors only; odd while they are still in a precompiled header */
} FunctionDecl;

FunctionTraits function_traits(CXCursor function) {
    enum { NOEXCEPT_TRUE = 8 };
    const FunctionDecl *layout = function.data[0];
    CXType canonical = clang_getCanonicalType(declaration_type(function));
    FunctionTraits traits = {layout->is_trivial, layout->constexpr_kind != 0, layout->has_inline_keyword, false, false};
    if (canonical.kind != CXType_FunctionProto && canonical.kind != CXType_FunctionNoProto)
        return traits;
    traits.has_noreturn_type = type_layout(canonical)->is_noreturn;
    /* Before C++17 the canonical type has no exception specification, and only libclang looks through typedefs. */
    switch (clang_getCursorExceptionSpecificationType(function)) {
    case CXCursor_ExceptionSpecificationKind_DynamicNone:
    case CXCursor_ExceptionSpecificationKind_BasicNoexcept:
    case CXCursor_ExceptionSpecificationKind_NoThrow:
        traits.is_noexcept = true;
        break;
    case CXCursor_ExceptionSpecificationKind_ComputedNoexcept:
        traits.is_noexcept = type_layout(clang_getCursorType(function))->exception_specification == NOEXCEPT_TRUE;
        break;
    case CXCursor_ExceptionSpecificationKind_Unevaluated:
        traits.is_noexcept = function.kind == CXCursor_Destructor;
        break;
    default:
        break;
    }
    return traits;
}

ClassTraits class_traits(CXCursor definition) {
    enum { DEFAULT_CONSTRUCTOR = 1, DESTRUCTOR = 32 };
    typedef struct {
#define FIELD(name, width, merge) uint32_t name : (width);
#include <clang/AST/CXXRecordDeclDefinitionBits.def>
        uint32_t is_closure : 1;
        uint32_t hash, base_count, virtual_base_count;
    } DefinitionData;
    typedef struct {
        char record[128];
        const DefinitionData *data;
    } CXXRecordDecl;

    const DefinitionData *data = clang_getCursorLanguage(definition) == CXLanguage_CPlusPlus
                                     ? ((const CXXRecordDecl *)definition.data[0])->data
                                     : NULL;
    if (!data)
        return (ClassTraits){.has_trivial_default_constructor = true, .has_trivial_destructor = true};
    return (ClassTraits){.is_polymorphic = data->Polymorphic,
                         .is_closure = data->is_closure,
                         .has_virtual_bases = data->virtual_base_count > 0,
                         .has_declared_constructor = data->UserDeclaredConstructor,
                         .has_trivial_default_constructor = data->HasTrivialSpecialMembers & DEFAULT_CONSTRUCTOR,
                         .has_trivial_destructor = data->HasTrivialSpecialMembers & DESTRUCTOR};
}

uint32_t constructor_initializer_count(CXCursor definition) {
    const FunctionDecl *layout = definition.data[0];
    return layout->initializers & 1U ? 0 : layout->initializer_count;
}

MemberInitializer constructor_initializer(CXCursor definition, uint32_t index) {
    enum { INDIRECT_FIELD_TAG = 4 };
    typedef struct {
        uintptr_t target;
        const Node *value;
        uint32_t locations[3], : 1, is_virtual : 1;
    } CXXCtorInitializer;
    typedef struct {
        Decl header;
        const void **chain;
        uint32_t length;
    } IndirectFieldDecl;

    const CXXCtorInitializer *const *all = untagged(((const FunctionDecl *)definition.data[0])->initializers);
    const CXXCtorInitializer *layout = all[index];
    const void *field = layout->target & TAG_MASK ? untagged(layout->target) : NULL;
    if ((layout->target & TAG_MASK) == INDIRECT_FIELD_TAG) {
        const IndirectFieldDecl *indirect = field;
        field = indirect->chain[indirect->length - 1];
    }
    return (MemberInitializer){make_declaration(clang_Cursor_getTranslationUnit(definition), field), layout->value,
                               layout->is_virtual};
}

/* ---- Attributes ---- */

typedef struct {
    uint64_t bits;
    const void *declarations;
    const struct {
        size_t length;
        const void *identifier;
        char text[];
    } *entry;
} IdentifierInfo;

typedef struct {
    uint32_t number : 30, : 1, is_valid : 1;
} ParamIdx;

typedef struct {
    const IdentifierInfo *name;
    char syntax[28];
    uint16_t kind;
    uint8_t bits;
    bool has_expression; /* aligned */
    void *argument;
    union {
        ParamIdx parameter;       /* malloc */
        uint32_t parameter_count; /* ownership */
    };
    const ParamIdx *parameters; /* ownership */
} Attr;

AttributeKind attribute_kind(CXCursor attribute) {
    return (AttributeKind)((const Attr *)attribute.data[1])->kind;
}

const char *attribute_name(CXCursor attribute) {
    const IdentifierInfo *name = ((const Attr *)attribute.data[1])->name;
    return name ? name->entry->text : "";
}

AttributeArguments attribute_arguments(CXCursor attribute) {
    const Attr *layout = attribute.data[1];
    CXTranslationUnit unit = (CXTranslationUnit)attribute.data[2];
    AttributeArguments arguments = {.function = clang_getNullCursor()};
    if (!layout->argument)
        return arguments;
    switch (attribute_kind(attribute)) {
    case ATTRIBUTE_Cleanup:
        arguments.function = make_declaration(unit, layout->argument);
        break;
    case ATTRIBUTE_Ownership:
        arguments.family = ((const IdentifierInfo *)layout->argument)->entry->text;
        arguments.parameter_count = layout->parameter_count;
        break;
    default:
        if (attribute_kind(attribute) == ATTRIBUTE_Aligned && !layout->has_expression)
            arguments.type = make_type(unit, *(void **)layout->argument);
        else
            arguments.expression = layout->argument;
    }
    return arguments;
}

uint32_t attribute_parameter(CXCursor attribute, uint32_t index) {
    const Attr *layout = attribute.data[1];
    ParamIdx parameter =
        attribute_kind(attribute) == ATTRIBUTE_Ownership ? layout->parameters[index] : layout->parameter;
    return parameter.is_valid ? parameter.number - 1U : 0;
}
