#include "engine/link/classify.h"

#include "engine/link/types.h"

#include <string.h>

static KnownFunction *attribute_entry(Program *program, const char *name, const Family *family) {
    KnownFunction *known = g_hash_table_lookup(program->attribute_knowledge, name);
    if (!known) {
        known = ARENA_NEW(program->arena, KnownFunction, 1);
        *known = (KnownFunction){.name = name,
                                 .family = family,
                                 .allocates = ARGUMENT_NONE,
                                 .only_if_null = ARGUMENT_NONE,
                                 .size = ARGUMENT_NONE,
                                 .count = ARGUMENT_NONE,
                                 .alignment = ARGUMENT_NONE,
                                 .releases = ARGUMENT_NONE,
                                 .returns_argument = ARGUMENT_NONE,
                                 .points_into = ARGUMENT_NONE};
        g_hash_table_insert(program->attribute_knowledge, (gpointer)name, known);
    }
    return known;
}

/* The family that an attribute names, directly or through its deallocator. */
static const Family *attribute_family(Program *program, GHashTable *families, const IrOwnership *attribute) {
    const KnownFunction *releaser = families_find_function(program->families, attribute->name);
    if (!releaser)
        releaser = g_hash_table_lookup(program->attribute_knowledge, attribute->name);
    if (attribute->kind == IR_RETURNS_FOR && releaser && releaser->family)
        return releaser->family;
    const Family *family = families_find_family(program->families, attribute->name);
    if (!family)
        family = g_hash_table_lookup(families, attribute->name);
    if (!family) {
        const Family made = {.name = attribute->name,
                             .release = attribute->kind == IR_RETURNS_FOR ? attribute->name : NULL};
        family = arena_copy(program->arena, &made, sizeof made);
        g_hash_table_insert(families, (gpointer)attribute->name, (gpointer)family);
    }
    return family;
}

static void read_attributes_of(Program *program, GHashTable *families, GHashTable *defined, const IrFunction *ir) {
    int skipped = (ir->flags & IR_FUNCTION_METHOD) ? 1 : 0;
    for (uint32_t i = 0; i < ir->ownership_count; i++) {
        const IrOwnership *attribute = &ir->ownership[i];
        /* A deallocator's body would be judged against a family that it knows nothing of. */
        if (attribute->kind == IR_HOLDS_FAMILY ||
            (attribute->kind == IR_RETURNS_FOR && g_hash_table_contains(defined, attribute->name)))
            continue;
        KnownFunction *known = attribute_entry(program, ir->name, attribute_family(program, families, attribute));
        if (attribute->kind == IR_TAKES_FAMILY) {
            known->releases = (int)attribute->parameter - skipped;
            Family *made = g_hash_table_lookup(families, attribute->name);
            if (made && !made->release)
                made->release = ir->name;
            continue;
        }
        known->allocates = ARGUMENT_RESULT;
        if (attribute->kind == IR_RETURNS_FOR)
            attribute_entry(program, attribute->name, known->family)->releases = (int)attribute->parameter;
    }
}

void classify_read_attributes(Program *program) {
    if (program->attributed->len == 0)
        return;
    g_autoptr(GHashTable) families = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < program->definitions->len; i++)
        g_hash_table_add(defined, (gpointer)((Function *)program->definitions->pdata[i])->ir->name);
    for (guint i = 0; i < program->attributed->len; i++) {
        const Function *function = program->attributed->pdata[i];
        if (!function->body)
            read_attributes_of(program, families, defined, function->ir);
    }
}

bool function_is_library(const Function *function) {
    return g_str_has_prefix(function->ir->name, "std::") || g_str_has_prefix(function->ir->name, "__gnu_cxx::");
}

OperatorForm classify_operator_form(const Program *program, const Function *function) {
    OperatorForm form = {.is_standard = !(function->ir->flags & IR_FUNCTION_VARIADIC)};
    bool is_delete = function->builtin == BUILTIN_DELETE || strstr(function->ir->name, "delete");
    for (uint32_t i = 1; i < function->ir->parameter_count; i++) {
        const Type *type = type_unreferenced(program_type(program, function->ir->parameters[i].type));
        if (strcmp(type->ir->name, "std::align_val_t") == 0)
            form.alignment = i;
        else if (strcmp(type->ir->name, "std::nothrow_t") == 0)
            form.nothrow = i;
        else if (is_delete && i == 1 && type_has(type, IR_TYPE_UNSIGNED) && type->ir->size == program->pointer_size)
            form.size = i;
        else
            form.is_standard = false;
    }
    return form;
}

static bool takes_storage(const Program *program, const IrFunction *ir) {
    const Type *last = ir->parameter_count == 2 ? program_type(program, ir->parameters[1].type) : NULL;
    return last && type_is(last, IR_TYPE_POINTER) && type_is(type_element(last), IR_TYPE_VOID);
}

static Builtin find_builtin(const Program *program, const Function *function) {
    static const struct {
        const char *name;
        Builtin builtin;
    } builtins[] = {
        {"operator new", BUILTIN_NEW},
        {"operator_new", BUILTIN_NEW},
        {"operator new[]", BUILTIN_NEW_ARRAY},
        {"operator delete", BUILTIN_DELETE},
        {"operator_delete", BUILTIN_DELETE},
        {"operator delete[]", BUILTIN_DELETE_ARRAY},
        {"alloca", BUILTIN_ALLOCA},
        {"dynamic_cast", BUILTIN_DYNAMIC_CAST},
        {"_alloca", BUILTIN_ALLOCA},
        {"alloca_with_align", BUILTIN_ALLOCA},
        {"memcpy", BUILTIN_COPY_BYTES},
        {"memmove", BUILTIN_COPY_BYTES},
        {"__memcpy_chk", BUILTIN_COPY_BYTES},
        {"__memmove_chk", BUILTIN_COPY_BYTES},
        {"memset", BUILTIN_SET_BYTES},
        {"__memset_chk", BUILTIN_SET_BYTES},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (strcmp(function->ir->name, builtins[i].name) != 0)
            continue;
        if (builtins[i].builtin > BUILTIN_DELETE_ARRAY || classify_operator_form(program, function).is_standard)
            return builtins[i].builtin;
        return takes_storage(program, function->ir) ? BUILTIN_IN_PLACE : BUILTIN_NONE;
    }
    return BUILTIN_NONE;
}

void classify_function(Program *program, Function *function) {
    function->builtin = function->ir->owner ? BUILTIN_NONE : find_builtin(program, function);
    if (function->builtin)
        return;
    const KnownFunction *known = families_find_function(program->families, function->ir->name);
    if (!known)
        known = g_hash_table_lookup(program->attribute_knowledge, function->ir->name);
    /* A body that redefines a system function, as a replacement malloc does, keeps that function's contract. */
    if (known && (!function->ir->body || known->is_users || (function->ir->flags & IR_FUNCTION_SYSTEM)))
        function->known = known;
}

Function *classify_named_function(Program *program, const char *name) {
    const KnownFunction *known = families_find_function(program->families, name);
    if (!known)
        return NULL;
    const IrFunction ir = {.key = hash_mix(g_str_hash(name), strlen(name)), .name = known->name};
    Function *function = program_function(program, ir.key, NULL);
    if (!function) {
        function = program_add_function(program, arena_copy(program->arena, &ir, sizeof ir));
        function->known = known;
    }
    return function;
}
