/* Classes, structures and unions: their fields, bases and special members. */
#include "frontend/lower/unit.h"

#include <limits.h>

/* A pattern has no layout. Its fields stand far enough apart that no small offset leads from one to the next. */
enum { PATTERN_FIELD_STRIDE = 1 << 16 };

static int64_t to_bytes(long long bits) {
    return bits < 0 ? 0 : bits / CHAR_BIT;
}

static bool has_layout(Type *record) {
    return type_size(record) > 0;
}

/* The IR addresses bytes, so neighbouring bit-fields take one byte each of the storage that they share. */
static void place_bit_fields(Type *record) {
    int64_t limit = type_size(record);
    uint32_t end = record->field_count;
    while (end > 0 && !(record->ir.flags & IR_TYPE_UNION)) {
        uint32_t first = end;
        while (first > 0 && record->fields[first - 1].is_bit_field)
            first--;
        int64_t byte = first < end ? record->fields[first].ir.offset : 0;
        for (Field *field = record->fields + first; field < record->fields + end; field++) {
            int64_t unit_size = MAX(type_size(field->type), 1);
            int64_t unit_end = (field->ir.offset / unit_size + 1) * unit_size;
            field->ir.offset = MAX(byte, field->ir.offset);
            field->has_no_place = field->ir.offset >= MIN(limit, unit_end);
            byte = field->ir.offset + !field->has_no_place;
        }
        end = first ? first - 1 : 0;
        limit = record->fields[end].ir.offset;
    }
}

static void find_fields(Unit *unit, Type *record) {
    Cursors fields = cursor_members(unit, clang_Type_visitFields, record->clang);
    record->fields = ARENA_NEW(unit->scratch, Field, fields.count);
    record->field_count = fields.count;
    for (uint32_t i = 0; i < fields.count; i++) {
        CXCursor cursor = fields.items[i];
        Field *field = &record->fields[i];
        *field = (Field){.declaration = cursor,
                         .type = type_of(unit, declaration_type(cursor)),
                         .owner = record,
                         .is_bit_field = clang_Cursor_isBitField(cursor)};
        field->has_no_place = field->is_bit_field;
        if (has_layout(record))
            field->ir.offset = to_bytes(clang_Cursor_getOffsetOfField(cursor));
        else if (!(record->ir.flags & IR_TYPE_UNION))
            field->ir.offset = (int64_t)(record->base_count + i) * PATTERN_FIELD_STRIDE;
        g_hash_table_insert(unit->fields, (void *)cursor.data[0], field);
    }
}

static void find_bases(Unit *unit, Type *record) {
    Cursors bases = cursor_members(unit, clang_visitCXXBaseClasses, record->clang);
    record->bases = ARENA_NEW(unit->scratch, Base, bases.count);
    record->base_count = bases.count;
    for (uint32_t i = 0; i < bases.count; i++) {
        CXCursor cursor = bases.items[i];
        int64_t offset = has_layout(record) ? to_bytes(clang_getOffsetOfBase(record->declaration, cursor))
                                            : (int64_t)i * PATTERN_FIELD_STRIDE;
        record->bases[i] = (Base){type_of(unit, clang_getCursorType(cursor)), offset, clang_isVirtualBase(cursor)};
    }
}

/* Each library hides a tuple's elements in bases of its own design, so they are laid out here as a structure's. */
static void make_tuple_fields(Unit *unit, Type *tuple) {
    uint32_t count = (uint32_t)MAX(clang_Type_getNumTemplateArguments(tuple->clang), 0);
    int64_t end = 0;
    tuple->fields = ARENA_NEW(unit->scratch, Field, count);
    for (uint32_t i = 0; i < count; i++) {
        Type *type = type_of(unit, clang_Type_getTemplateArgumentAsType(tuple->clang, i));
        int64_t alignment = MAX(type_alignment(type), 1);
        IrField field = {.name = arena_printf(unit->arena, "get<%u>", i),
                         .offset = (end + alignment - 1) / alignment * alignment};
        tuple->fields[i] = (Field){.ir = field, .declaration = clang_getNullCursor(), .type = type, .owner = tuple};
        end = field.offset + type_size(type);
    }
    tuple->field_count = end <= type_size(tuple) ? count : 0;
}

void record_find_members(Unit *unit, Type *record) {
    if (record->has_members || !record->is_defined)
        return;
    record->has_members = true;
    if (type_is_library(unit, record, "tuple")) {
        make_tuple_fields(unit, record);
        return;
    }
    find_bases(unit, record);
    find_fields(unit, record);
    place_bit_fields(record);
}

Field *field_of(Unit *unit, CXCursor declaration) {
    if (declaration.kind != CXCursor_FieldDecl)
        return NULL;
    Field *field = g_hash_table_lookup(unit->fields, declaration.data[0]);
    if (field)
        return field;
    record_find_members(unit, type_of_record(unit, clang_getCursorSemanticParent(declaration)));
    return g_hash_table_lookup(unit->fields, declaration.data[0]);
}

IrKey field_key(Unit *unit, Field *field) {
    if (!field->ir.key)
        field->ir.key = key_of_pair(type_key(unit, field->owner), (uint64_t)(field - field->owner->fields));
    return field->ir.key;
}

/* A virtual base is placed as in a complete object of the class that names it. */
bool record_find_base(Unit *unit, Type *derived, const Type *base, int64_t *offset, bool *is_virtual) {
    if (derived == base)
        return true;
    record_find_members(unit, derived);
    for (const Base *step = derived->bases; step < derived->bases + derived->base_count; step++) {
        if (record_find_base(unit, step->type, base, offset, is_virtual)) {
            *offset += step->offset;
            *is_virtual |= step->is_virtual;
            return true;
        }
    }
    return false;
}

/* ---- Methods ---- */

static Cursors methods_of(Unit *unit, const Type *record) {
    return record->is_defined ? cursor_members(unit, clang_visitCXXMethods, record->clang) : (Cursors){0};
}

static bool is_named(CXCursor cursor, const char *name) {
    CXString spelling = clang_getCursorSpelling(cursor);
    bool equal = g_str_equal(clang_getCString(spelling), name);
    clang_disposeString(spelling);
    return equal;
}

static bool has_definition(CXCursor function) {
    return !clang_Cursor_isNull(clang_getCursorDefinition(function));
}

static bool is_hook_for_library(CXCursor method) {
    return is_named(method, "operator()") || is_named(method, "allocate") || is_named(method, "deallocate") ||
           (clang_CXXMethod_isStatic(method) && is_named(method, "cleanup"));
}

Function *record_default_constructor(Unit *unit, Type *record) {
    if (record->default_constructor || !record->is_defined || record->traits.has_trivial_default_constructor)
        return record->default_constructor;
    bool is_implicit = !record->traits.has_declared_constructor;
    Cursors methods = methods_of(unit, record);
    for (CXCursor *method = methods.items; method < methods.items + methods.count; method++) {
        if (!clang_CXXConstructor_isDefaultConstructor(*method) || clang_CXXMethod_isDeleted(*method))
            continue;
        if (method_is_user_provided(*method) || has_definition(*method))
            return record->default_constructor = function_of(unit, *method);
        is_implicit = true;
    }
    if (!is_implicit || record->traits.is_closure)
        return NULL;
    const Scope *scope = scope_inside(unit, record->declaration);
    Function *constructor = function_new(unit, ORIGIN_DEFAULT_CONSTRUCTOR,
                                         arena_printf(unit->arena, "%s%s", scope->prefix, scope->name), NULL);
    constructor->owner = record;
    constructor->ir.flags |= IR_FUNCTION_METHOD | IR_FUNCTION_CONSTRUCTOR;
    constructor->ir.range = range_of_name(unit, record->declaration, scope->name);
    function_set_key(unit, constructor, key_of_text(type_key(unit, record), "default constructor"));
    return record->default_constructor = constructor;
}

void record_add_method(Type *record, Function *method) {
    if (!record->methods)
        record->methods = g_ptr_array_new();
    if (!g_ptr_array_find(record->methods, method, NULL))
        g_ptr_array_add(record->methods, method);
}

static IrKey *special_member_slot(IrType *type, CXCursor method) {
    if (method.kind == CXCursor_Destructor)
        return &type->destructor;
    if (method.kind == CXCursor_Constructor) {
        if (clang_CXXConstructor_isCopyConstructor(method))
            return &type->copy_constructor;
        return clang_CXXConstructor_isMoveConstructor(method) ? &type->move_constructor : NULL;
    }
    if (clang_CXXMethod_isCopyAssignmentOperator(method))
        return &type->copy_assignment;
    return clang_CXXMethod_isMoveAssignmentOperator(method) ? &type->move_assignment : NULL;
}

static void list_methods(Unit *unit, Type *record) {
    Cursors methods = methods_of(unit, record);
    for (CXCursor *method = methods.items; method < methods.items + methods.count; method++) {
        bool is_virtual = clang_CXXMethod_isVirtual(*method);
        if (method->kind == CXCursor_Destructor && is_virtual)
            record->ir.flags |= IR_TYPE_VIRTUAL_DESTRUCTOR;
        if (!method_is_user_provided(*method))
            continue;
        IrKey *special = special_member_slot(&record->ir, *method);
        bool is_listed = method->kind == CXCursor_Constructor || is_hook_for_library(*method);
        if (!special && !is_listed && !is_virtual)
            continue;
        Function *function = function_of(unit, *method);
        IrKey key = function_key(unit, function);
        if (special && !*special)
            *special = key;
        if (is_listed)
            record_add_method(record, function);
    }
    Function *constructor = record->ir.flags & IR_TYPE_PATTERN ? NULL : record_default_constructor(unit, record);
    if (constructor) {
        function_key(unit, constructor);
        record_add_method(record, constructor);
    }
}

/* How well a class's operator delete suits a delete expression; negative for a placement form. */
static int rank_operator_delete(Unit *unit, Type *record, const Function *function) {
    enum { DESTROYING = 4, RIGHT_ALIGNMENT = 2, UNSIZED = 1 };
    bool is_destroying = false;
    bool is_aligned = false;
    bool is_sized = false;
    for (uint32_t i = 1; i < function->parameter_count; i++) {
        Type *type = function->parameters[i];
        if (type_is_library(unit, type, "destroying_delete_t"))
            is_destroying = true;
        else if (type_is_library(unit, type, "align_val_t"))
            is_aligned = true;
        else if (!is_sized && (type->ir.flags & IR_TYPE_UNSIGNED) && type_size(type) == unit->pointer_size)
            is_sized = true;
        else
            return -1;
    }
    return (is_destroying ? DESTROYING : 0) + (is_sized ? 0 : UNSIZED) +
           (is_aligned == (type_alignment(record) > unit->new_alignment) ? RIGHT_ALIGNMENT : 0);
}

/* Looks in `scope`, and in its bases unless it declares the name itself. */
static Function *find_operator_delete(Unit *unit, Type *record, Type *scope, const char *name) {
    if (scope->ir.kind != IR_TYPE_RECORD || (scope->ir.flags & IR_TYPE_LIBRARY))
        return NULL;
    Function *best = NULL;
    int best_rank = -1;
    Cursors methods = methods_of(unit, scope);
    for (CXCursor *method = methods.items; method < methods.items + methods.count; method++) {
        if (!clang_CXXMethod_isStatic(*method) || !is_named(*method, name))
            continue;
        Function *function = function_of(unit, *method);
        int rank = rank_operator_delete(unit, record, function);
        if (rank > best_rank) {
            best = function;
            best_rank = rank;
        }
    }
    record_find_members(unit, scope);
    for (uint32_t i = 0; !best && i < scope->base_count; i++)
        best = find_operator_delete(unit, record, scope->bases[i].type, name);
    return best;
}

static const char *field_name(Unit *unit, const Field *field) {
    if (field->type->ir.kind == IR_TYPE_RECORD && clang_Cursor_isAnonymousRecordDecl(field->type->declaration))
        return "";
    return field->ir.name ? field->ir.name : take_string(unit->arena, clang_getCursorSpelling(field->declaration));
}

static void list_fields(Unit *unit, Type *record) {
    IrField *fields = ARENA_NEW(unit->arena, IrField, record->field_count);
    record->ir.fields = fields;
    for (Field *field = record->fields; field < record->fields + record->field_count; field++) {
        if (field->has_no_place)
            continue;
        const char *name = field_name(unit, field);
        fields[record->ir.field_count++] = (IrField){.key = field_key(unit, field),
                                                     .name = name,
                                                     .type = type_key(unit, field->type),
                                                     .offset = field->ir.offset,
                                                     .alignment = clang_Cursor_isNull(field->declaration)
                                                                      ? type_alignment(field->type)
                                                                      : declared_alignment(unit, field->declaration),
                                                     .range = range_of_name(unit, field->declaration, name)};
    }
}

static void list_bases(Unit *unit, Type *record) {
    IrBase *bases = ARENA_NEW(unit->arena, IrBase, record->base_count);
    for (uint32_t i = 0; i < record->base_count; i++)
        bases[i] =
            (IrBase){type_key(unit, record->bases[i].type), record->bases[i].offset, record->bases[i].is_virtual};
    record->ir.bases = bases;
    record->ir.base_count = record->base_count;
}

static void complete_library_record(Unit *unit, Type *record) {
    /* Reading a library class's methods would load them all from the precompiled header. */
    if (record->traits.is_polymorphic && !record->traits.has_trivial_destructor)
        record->ir.flags |= IR_TYPE_VIRTUAL_DESTRUCTOR;
    if (type_is_library(unit, record, "pair") || type_is_library(unit, record, "array") ||
        type_is_library(unit, record, "tuple")) {
        record_find_members(unit, record);
        list_fields(unit, record);
    }
}

void record_complete(Unit *unit, Type *record) {
    if (record->ir.flags & IR_TYPE_LIBRARY) {
        complete_library_record(unit, record);
        return;
    }
    record->ir.range = range_of_name(unit, record->declaration, scope_inside(unit, record->declaration)->name);
    record_find_members(unit, record);
    list_bases(unit, record);
    list_fields(unit, record);
    list_methods(unit, record);
    record->ir.operator_delete = function_key(unit, find_operator_delete(unit, record, record, "operator delete"));
    record->ir.operator_delete_array =
        function_key(unit, find_operator_delete(unit, record, record, "operator delete[]"));
}

/* ---- What skipping the library's bodies may have lost ---- */

static bool has_call_operator(const Type *record) {
    for (uint32_t i = 0; record->methods && i < record->methods->len; i++)
        if (g_str_has_suffix(((const Function *)record->methods->pdata[i])->ir.name, "operator()"))
            return true;
    return false;
}

static bool has_call_template(Unit *unit, const Type *record) {
    Cursors members = cursor_children(unit, unit->scratch, record->declaration);
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_FunctionTemplate && is_named(members.items[i], "operator()"))
            return true;
    return false;
}

bool record_lacks_instantiations(Unit *unit, Type *record) {
    if (record->ir.kind != IR_TYPE_RECORD ||
        (record->ir.flags & (IR_TYPE_LIBRARY | IR_TYPE_PATTERN | IR_TYPE_INCOMPLETE)) ||
        cursor_in_system_header(record->declaration))
        return false;
    if (!record->is_defined)
        return true;
    if (record->traits.is_closure)
        return !record->is_left_out && !has_call_operator(record);
    if (clang_Cursor_isNull(clang_getSpecializedCursorTemplate(record->declaration)))
        return !has_call_operator(record) && has_call_template(unit, record);
    Cursors methods = methods_of(unit, record);
    for (CXCursor *method = methods.items; method < methods.items + methods.count; method++) {
        bool library_may_call = special_member_slot(&record->ir, *method) || method->kind == CXCursor_Constructor ||
                                is_hook_for_library(*method);
        if (library_may_call && method_is_user_provided(*method) && !has_definition(*method) &&
            has_definition(clang_getSpecializedCursorTemplate(*method)))
            return true;
    }
    return false;
}
