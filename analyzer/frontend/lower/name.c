/* Qualified names and keys. */
#include "frontend/lower/unit.h"

#include <string.h>
#include <xxhash.h>

static const Scope global_scope = {"", "", false, false};

static bool is_library_namespace(const char *name) {
    static const char *const names[] = {"std", "__gnu_cxx", "__gnu_debug", "__gnu_pbds", "__cxxabiv1", "__pstl", NULL};
    return g_strv_contains(names, name);
}

static const char *simple_name(Unit *unit, CXCursor context) {
    if (cursor_is_record(context) && class_traits(declaration_without_template(context)).is_closure)
        return "(lambda)";
    /* libclang would spell out the path of the file. */
    if (cursor_is_record(context) && clang_Cursor_isAnonymous(context))
        return "(unnamed)";
    return take_string(unit->scratch, clang_getCursorSpelling(context));
}

const Scope *scope_inside(Unit *unit, CXCursor context) {
    if (!clang_isDeclaration(context.kind))
        return &global_scope;
    Scope *scope = g_hash_table_lookup(unit->scopes, context.data[0]);
    if (scope)
        return scope;
    const Scope *outer = scope_around(unit, context);
    scope = arena_copy(unit->scratch, outer, sizeof *outer);
    bool is_namespace = context.kind == CXCursor_Namespace;
    if (is_namespace ? !clang_Cursor_isInlineNamespace(context) && !clang_Cursor_isAnonymous(context)
                     : cursor_is_record(context) || cursor_is_function(context)) {
        scope->name = simple_name(unit, context);
        scope->prefix = arena_printf(unit->scratch, "%s%s::", outer->prefix, scope->name);
        scope->in_library_namespace |= is_namespace && !*outer->prefix && is_library_namespace(scope->name);
    }
    scope->is_pattern |= context.kind == CXCursor_ClassTemplate || context.kind == CXCursor_FunctionTemplate ||
                         context.kind == CXCursor_ClassTemplatePartialSpecialization;
    g_hash_table_insert(unit->scopes, (void *)context.data[0], scope);
    return scope;
}

const Scope *scope_around(Unit *unit, CXCursor declaration) {
    return scope_inside(unit, clang_getCursorSemanticParent(declaration));
}

/* A specialization that the user writes, such as std::default_delete<Widget>, is the user's code. */
bool is_library_declaration(Unit *unit, CXCursor declaration) {
    return scope_around(unit, declaration)->in_library_namespace &&
           (cursor_in_system_header(declaration) || declaration_is_implicit(declaration));
}

IrKey key_of_text(IrKey seed, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

IrKey key_of_pair(IrKey first, uint64_t second) {
    return XXH3_64bits_withSeed(&second, sizeof second, first);
}

IrKey key_of_usr(CXCursor declaration) {
    CXString usr = clang_getCursorUSR(declaration);
    IrKey key = key_of_text(0, clang_getCString(usr));
    clang_disposeString(usr);
    return key;
}

IrKey key_with_file(Unit *unit, IrKey key, CXCursor declaration) {
    IrRange range = range_of_name(unit, declaration, NULL);
    return range.line ? key_of_text(key, g_array_index(unit->files, IrFile, range.file).path) : key;
}

bool key_register(Unit *unit, IrKey *key) {
    return !g_hash_table_contains(unit->keys, key) && g_hash_table_add(unit->keys, key);
}

void key_register_distinct(Unit *unit, IrKey *key) {
    for (IrKey first = *key, attempt = g_hash_table_size(unit->keys); !key_register(unit, key); attempt++)
        *key = key_of_pair(first, attempt);
}

bool key_is_known(const Unit *unit, IrKey key) {
    return unit->options->is_known && unit->options->is_known(key, unit->options->data);
}
