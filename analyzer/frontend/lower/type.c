/* Types: what kind each is, and its measures, name and key. */
#include "frontend/lower/unit.h"

#include <string.h>

static void describe_record(Unit *unit, Type *type, CXCursor declaration) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    type->ir.kind = IR_TYPE_RECORD;
    type->is_defined = !clang_Cursor_isNull(definition);
    type->declaration = type->is_defined ? definition : declaration;
    if (is_library_declaration(unit, type->declaration))
        type->ir.flags |= IR_TYPE_LIBRARY;
    if (type_is_dependent(type->clang))
        type->ir.flags |= IR_TYPE_PATTERN;
    if (declaration.kind == CXCursor_UnionDecl)
        type->ir.flags |= IR_TYPE_UNION;
    if (!type->is_defined) {
        if (clang_Cursor_isNull(clang_getCursorDefinition(clang_getSpecializedCursorTemplate(declaration))))
            type->ir.flags |= IR_TYPE_INCOMPLETE;
        return;
    }
    type->traits = class_traits(definition);
    type->ir.flags |= (type->traits.is_polymorphic ? IR_TYPE_POLYMORPHIC : 0) |
                      (type->traits.is_closure ? IR_TYPE_CLOSURE : 0) |
                      (type->traits.has_trivial_destructor ? 0 : IR_TYPE_NONTRIVIAL_DESTRUCTOR) |
                      (clang_CXXRecord_isAbstract(definition) ? IR_TYPE_ABSTRACT : 0);
}

static uint32_t integer_flags(enum CXTypeKind kind) {
    bool is_character = kind == CXType_Char_U || kind == CXType_UChar || kind == CXType_Char_S || kind == CXType_SChar;
    return (kind <= CXType_UInt128 ? IR_TYPE_UNSIGNED : 0) | (is_character ? IR_TYPE_CHARACTER : 0) |
           (kind == CXType_Bool ? IR_TYPE_FLAG : 0);
}

static void describe_enumeration(Unit *unit, Type *type) {
    type->ir.kind = IR_TYPE_INTEGER;
    type->declaration = clang_getTypeDeclaration(type->clang);
    CXType underlying = clang_getCanonicalType(clang_getEnumDeclIntegerType(type->declaration));
    type->ir.flags = integer_flags(underlying.kind) & IR_TYPE_UNSIGNED;
    if (is_library_declaration(unit, type->declaration))
        type->ir.flags |= IR_TYPE_LIBRARY;
    type->ir.flags |= type_is_library(unit, type, "byte") ? IR_TYPE_CHARACTER : IR_TYPE_FLAG;
}

/* Builtin types, and those that libclang has no kind for. */
static void describe_other(Unit *unit, Type *type) {
    enum CXTypeKind kind = type->clang.kind;
    CXCursor declaration = kind == CXType_Unexposed ? clang_getTypeDeclaration(type->clang) : clang_getNullCursor();
    if (kind >= CXType_Bool && kind <= CXType_Int128) {
        type->ir.kind = IR_TYPE_INTEGER;
        type->ir.flags = integer_flags(kind);
    } else if (cursor_is_record(declaration) && declaration.kind != CXCursor_ClassTemplate) {
        describe_record(unit, type, declaration); /* a class template as it names itself */
    } else {
        type->ir.kind = type_is_dependent(type->clang) ? IR_TYPE_DEPENDENT : IR_TYPE_OTHER;
    }
}

/* libclang would measure a reference by what it refers to. */
static void measure_pointer(const Unit *unit, Type *type) {
    type->ir.size = type->ir.alignment = unit->pointer_size;
    type->is_measured = true;
}

static void describe(Unit *unit, Type *type) {
    switch (type->clang.kind) {
    case CXType_Invalid:
    case CXType_Void:
        type->ir.kind = IR_TYPE_VOID;
        break;
    case CXType_RValueReference:
    case CXType_LValueReference:
    case CXType_Pointer:
    case CXType_NullPtr:
        type->ir.kind = IR_TYPE_POINTER;
        type->element = type_of(unit, clang_getPointeeType(type->clang));
        measure_pointer(unit, type);
        if (type->clang.kind == CXType_LValueReference)
            type->ir.flags = IR_TYPE_REFERENCE;
        else if (type->clang.kind == CXType_RValueReference)
            type->ir.flags = IR_TYPE_REFERENCE | IR_TYPE_RVALUE_REFERENCE;
        break;
    case CXType_MemberPointer: {
        Type *member = type_of(unit, clang_getPointeeType(type->clang));
        type->element = member->ir.kind == IR_TYPE_FUNCTION ? member : NULL;
        type->ir.kind = type->element ? IR_TYPE_POINTER : IR_TYPE_INTEGER;
        break;
    }
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
    case CXType_DependentSizedArray:
        type->ir.kind = IR_TYPE_ARRAY;
        type->element = type_of(unit, clang_getArrayElementType(type->clang));
        type->ir.count = MAX(clang_getArraySize(type->clang), 0);
        type->ir.flags = type->element->ir.flags & IR_TYPE_NONTRIVIAL_DESTRUCTOR;
        break;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        type->ir.kind = IR_TYPE_FUNCTION;
        break;
    case CXType_Record:
        describe_record(unit, type, clang_getTypeDeclaration(type->clang));
        break;
    case CXType_Enum:
        describe_enumeration(unit, type);
        break;
    default:
        describe_other(unit, type);
    }
}

static CXType plain_type(CXType type) {
    CXType canonical = clang_getCanonicalType(type);
    if (canonical.kind == CXType_Atomic)
        return plain_type(clang_Type_getValueType(canonical));
    return canonical.kind == CXType_Invalid ? canonical : clang_getUnqualifiedType(canonical);
}

Type *type_of(Unit *unit, CXType written) {
    Type *type = g_hash_table_lookup(unit->types, written.data[0]);
    if (type)
        return type;
    CXType plain = plain_type(written);
    type = g_hash_table_lookup(unit->types, plain.data[0]);
    if (!type) {
        type = ARENA_NEW(unit->scratch, Type, 1);
        type->clang = plain;
        describe(unit, type);
        g_hash_table_insert(unit->types, plain.data[0], type);
    }
    g_hash_table_insert(unit->types, written.data[0], type);
    return type;
}

Type *type_of_record(Unit *unit, CXCursor declaration) {
    return type_of(unit, clang_getCursorType(declaration_without_template(declaration)));
}

/* Clang may never have formed this pointer type, so it is kept under the pointee's address instead. */
Type *type_pointer_to(Unit *unit, Type *pointee) {
    Type *type = g_hash_table_lookup(unit->types, pointee);
    if (!type) {
        type = ARENA_NEW(unit->scratch, Type, 1);
        type->ir.kind = IR_TYPE_POINTER;
        type->element = pointee;
        measure_pointer(unit, type);
        g_hash_table_insert(unit->types, pointee, type);
    }
    return type;
}

Type *type_before_definition(Unit *unit, Type *record) {
    if (!record->undefined) {
        Type undefined = {.ir = {.kind = IR_TYPE_RECORD, .flags = IR_TYPE_INCOMPLETE},
                          .clang = record->clang,
                          .is_measured = true,
                          .declaration = clang_getCanonicalCursor(record->declaration)};
        record->undefined = arena_copy(unit->scratch, &undefined, sizeof undefined);
    }
    return record->undefined;
}

Type *type_innermost(Type *type) {
    while (type->ir.kind == IR_TYPE_ARRAY)
        type = type->element;
    return type;
}

static void measure(Type *type) {
    if (type->is_measured)
        return;
    type->is_measured = true;
    const Type *innermost = type_innermost(type);
    bool is_broken = innermost->ir.kind == IR_TYPE_RECORD && clang_isInvalidDeclaration(innermost->declaration);
    /* libclang would lay out a placeholder, such as the type of an overload set, and fail. */
    bool is_placeholder = innermost->clang.kind == CXType_Overload ||
                          (innermost->clang.kind == CXType_Unexposed && innermost->ir.kind == IR_TYPE_OTHER);
    if (is_broken || is_placeholder || type->ir.kind == IR_TYPE_FUNCTION)
        return;
    type->ir.size = MAX(clang_Type_getSizeOf(type->clang), 0);
    type->ir.alignment = MAX(clang_Type_getAlignOf(type->clang), 0);
}

int64_t type_size(Type *type) {
    measure(type);
    return type->ir.size;
}

int64_t type_alignment(Type *type) {
    measure(type);
    return type->ir.alignment;
}

bool type_is_library(Unit *unit, Type *type, const char *name) {
    if (!(type->ir.flags & IR_TYPE_LIBRARY))
        return false;
    if (type->ir.kind == IR_TYPE_RECORD)
        return g_str_equal(scope_inside(unit, type->declaration)->name, name);
    return g_str_equal(take_string(unit->scratch, clang_getCursorSpelling(type->declaration)), name);
}

bool points_to_const(CXType type) {
    return clang_isConstQualifiedType(clang_getPointeeType(clang_getCanonicalType(type)));
}

/* ---- Names and keys ---- */

static const char *printed_name(Unit *unit, const Type *type) {
    if (type->ir.kind == IR_TYPE_DEPENDENT)
        return "T";
    if (type->clang.kind == CXType_Invalid)
        return "void";
    if (type->ir.flags & IR_TYPE_PATTERN)
        return arena_printf(unit->arena, "%s%s", scope_around(unit, type->declaration)->prefix,
                            scope_inside(unit, type->declaration)->name);
    return take_string(unit->arena, clang_getTypePrettyPrinted(type->clang, unit->policy));
}

static void name_pointer(Unit *unit, Type *type) {
    IrType *ir = &type->ir;
    ir->element = type_key(unit, type->element);
    ir->key = key_of_pair(key_of_text(ir->element | IR_KEY_INSTANTIATED, "*"), ir->flags);
    if (type->clang.kind == CXType_MemberPointer) {
        ir->name = printed_name(unit, type);
        ir->key = key_of_text(ir->key, ir->name);
        return;
    }

    const char *pointee = type->element->ir.name;
    const char *sign = type_is_reference(type) ? "&" : "*";
    if (type->element->ir.kind == IR_TYPE_FUNCTION || type->element->ir.kind == IR_TYPE_ARRAY)
        ir->name = printed_name(unit, type);
    else
        ir->name = arena_printf(unit->arena, "%s%s%s", pointee, g_str_has_suffix(pointee, "*") ? "" : " ",
                                ir->flags & IR_TYPE_RVALUE_REFERENCE ? "&&" : sign);
}

/* Returns a hash of them. */
static IrKey name_template_arguments(Unit *unit, Type *record) {
    int count = record->ir.flags & IR_TYPE_PATTERN ? -1 : clang_Type_getNumTemplateArguments(record->clang);
    if (count < 0)
        return 0;
    IrKey *arguments = ARENA_NEW(unit->arena, IrKey, count);
    IrKey hash = 0;
    for (int i = 0; i < count; i++) {
        CXType argument = clang_Type_getTemplateArgumentAsType(record->clang, (unsigned)i);
        Type *type = argument.kind == CXType_Invalid ? NULL : type_of(unit, argument);
        arguments[i] = type_key(unit, type);
        hash = key_of_pair(hash, arguments[i] | IR_KEY_INSTANTIATED);
        if (type && (record->ir.flags & IR_TYPE_LIBRARY))
            g_ptr_array_add(unit->library_arguments, type_innermost(type));
    }
    record->ir.arguments = arguments;
    record->ir.argument_count = (uint32_t)count;
    record->ir.template_name = arena_printf(unit->arena, "%s%s", scope_around(unit, record->declaration)->prefix,
                                            scope_inside(unit, record->declaration)->name);
    return hash;
}

static void name_record(Unit *unit, Type *record) {
    IrType *ir = &record->ir;
    IrKey arguments = name_template_arguments(unit, record);
    if (ir->flags & IR_TYPE_LIBRARY) {
        /* Two programs of one project may each have their own Node, and so their own std::vector<Node>. */
        ir->name = printed_name(unit, record);
        ir->key =
            (key_of_text(arguments, ir->name) & ~IR_KEY_INSTANTIATED) | (record->is_defined ? IR_KEY_INSTANTIATED : 0);
        return;
    }
    ir->key = key_of_usr(record->declaration);
    if (record->is_defined)
        ir->key = key_with_file(unit, ir->key, record->declaration);
    if (clang_getCursorLinkage(record->declaration) != CXLinkage_External)
        ir->key = key_of_pair(ir->key, arguments);
    key_register_distinct(unit, &ir->key);
}

IrKey type_key(Unit *unit, Type *type) {
    if (!type || type->ir.key)
        return type ? type->ir.key : 0;
    IrType *ir = &type->ir;
    bool is_users_record = ir->kind == IR_TYPE_RECORD && !(ir->flags & IR_TYPE_LIBRARY);
    if (ir->kind == IR_TYPE_POINTER) {
        name_pointer(unit, type);
    } else if (ir->kind == IR_TYPE_RECORD) {
        name_record(unit, type);
    } else if (ir->kind == IR_TYPE_ARRAY) {
        ir->element = type_key(unit, type->element);
        ir->key = key_of_pair(key_of_text(ir->element, "[]"), (uint64_t)ir->count);
    } else {
        ir->name = printed_name(unit, type);
        ir->key = key_of_text(ir->kind, ir->name);
    }
    if (!ir->name)
        ir->name = printed_name(unit, type);
    if (is_users_record || key_register(unit, &ir->key)) {
        type->is_left_out = key_is_known(unit, ir->key);
        g_ptr_array_add(unit->mentioned_types, type);
    }
    return ir->key;
}
