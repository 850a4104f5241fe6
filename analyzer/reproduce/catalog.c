/* Indexes the units of an analysis by name and by key. */
#include "reproduce/catalog.h"

#include "reproduce/names.h"
#include "support/path.h"

#include <string.h>

static void add_to_list(GHashTable *table, const void *key, const void *value) {
    GPtrArray *list = g_hash_table_lookup(table, key);
    if (!list)
        g_hash_table_insert(table, (void *)key, list = g_ptr_array_new());
    if (list->len == 0 || list->pdata[list->len - 1] != value)
        g_ptr_array_add(list, (void *)value);
}

static const char *keep_plain_name(const Catalog *catalog, const char *name) {
    g_autofree char *plain = plain_name(name);
    return arena_strdup(catalog->arena, plain);
}

const CompileCommand *catalog_command(const Catalog *catalog, const char *directory, const char *path) {
    g_autofree char *resolved = path_resolve(directory ? directory : catalog->result->root, path);
    return g_hash_table_lookup(catalog->commands, resolved);
}

static const CompileCommand *command_of(const Catalog *catalog, const IrUnit *unit) {
    for (uint32_t i = 0; i < unit->file_count; i++) {
        const IrFile *file = &unit->files[i];
        const CompileCommand *command =
            file->is_system ? NULL : catalog_command(catalog, catalog->result->root, file->path);
        if (command)
            return command;
    }
    return NULL;
}

/* A class's virtual table is emitted with one of its methods. */
static void add_provider(Catalog *catalog, const char *name, bool is_member, const CompileCommand *command) {
    add_to_list(catalog->providers, name, command);
    const char *separator = is_member ? g_strrstr(name, "::") : NULL;
    if (separator)
        add_to_list(catalog->providers, arena_printf(catalog->arena, "%.*s", (int)(separator - name), name), command);
}

static bool is_header(const char *path) {
    return g_str_has_suffix(path, ".h") || g_str_has_suffix(path, ".hpp");
}

static bool has_symbol(const IrFunction *function) {
    return !(function->flags & (IR_FUNCTION_INTERNAL | IR_FUNCTION_PATTERN));
}

/* What a header defines is inline, and so needed from no other unit, unless just one unit includes it. */
static void add_header_providers(Catalog *catalog, const IrUnit *unit) {
    for (const IrFunction *function = unit->functions; function < unit->functions + unit->function_count; function++) {
        const Definition *definition = function->body ? g_hash_table_lookup(catalog->functions, &function->key) : NULL;
        if (definition && definition->command && !definition->is_repeated && is_header(definition->path) &&
            has_symbol(function) && !(function->flags & (IR_FUNCTION_INLINE | IR_FUNCTION_SYNTHETIC)))
            add_provider(catalog, keep_plain_name(catalog, function->name), false, definition->command);
    }
}

static void add_function(Catalog *catalog, const IrUnit *unit, const IrFunction *function,
                         const CompileCommand *command) {
    const char *name = keep_plain_name(catalog, function->name), *path = unit->files[function->range.file].path;
    if (command && strcmp(name, "main") == 0 && !g_ptr_array_find(catalog->mains, command, NULL))
        g_ptr_array_add(catalog->mains, (void *)command);
    if (command && !is_header(path) && has_symbol(function))
        add_provider(catalog, name, function->owner, command);

    Definition *definition = g_hash_table_lookup(catalog->functions, &function->key);
    if (definition) {
        definition->is_repeated = true;
        definition->command = definition->command ? definition->command : command;
        return;
    }
    definition = ARENA_NEW(catalog->arena, Definition, 1);
    *definition = (Definition){function, path, command, false};
    g_hash_table_insert(catalog->functions, (void *)&function->key, definition);
    add_to_list(catalog->named, name, definition);
    for (uint32_t i = 0; i < function->body->instruction_count; i++)
        if (function->body->instructions[i].opcode == IR_CALL)
            add_to_list(catalog->callers, &function->body->instructions[i].symbol, definition);
}

static void add_unit(Catalog *catalog, const IrUnit *unit) {
    const CompileCommand *command = command_of(catalog, unit);
    for (const IrType *type = unit->types; type < unit->types + unit->type_count; type++)
        if (!(type->flags & IR_TYPE_INCOMPLETE) || !catalog_type(catalog, type->key))
            g_hash_table_insert(catalog->types, (void *)&type->key, (void *)type);
    for (uint32_t i = 0; i < unit->function_count; i++)
        if (unit->functions[i].body && unit->functions[i].range.line)
            add_function(catalog, unit, &unit->functions[i], command);
    for (uint32_t i = 0; command && i < unit->global_count; i++)
        if (unit->globals[i].flags & IR_GLOBAL_DEFINED)
            add_provider(catalog, keep_plain_name(catalog, unit->globals[i].name), false, command);
}

/* What precompiled headers define is in no source's unit, so it gets the first source that mentions its file. */
static void adopt_shared_definitions(Catalog *catalog, const IrUnit *const *units, unsigned unit_count) {
    g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = unit_count; i-- > 0;) {
        const CompileCommand *command = command_of(catalog, units[i]);
        for (uint32_t j = 0; command && j < units[i]->file_count; j++)
            g_hash_table_insert(users, (char *)units[i]->files[j].path, (void *)command);
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, catalog->functions);
    for (void *value = NULL; g_hash_table_iter_next(&iterator, NULL, &value);) {
        Definition *definition = value;
        if (!definition->command)
            definition->command = g_hash_table_lookup(users, definition->path);
    }
}

Catalog *catalog_new(const AnalysisResult *result, const IrUnit *const *units, unsigned unit_count) {
    Arena *arena = arena_new();
    Catalog *catalog = ARENA_NEW(arena, Catalog, 1);
    GDestroyNotify free_list = (GDestroyNotify)g_ptr_array_unref;
    *catalog = (Catalog){.arena = arena,
                         .result = result,
                         .commands = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .types = g_hash_table_new(g_int64_hash, g_int64_equal),
                         .functions = g_hash_table_new(g_int64_hash, g_int64_equal),
                         .named = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_list),
                         .callers = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_list),
                         .providers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_list),
                         .mains = g_ptr_array_new()};
    /* Of a file's several commands, the first counts. */
    for (unsigned i = result->command_count; i-- > 0;)
        g_hash_table_insert(catalog->commands, path_resolve(result->root, result->commands[i].path),
                            &result->commands[i]);
    for (unsigned i = 0; i < unit_count; i++)
        add_unit(catalog, units[i]);
    for (unsigned i = 0; i < unit_count; i++)
        add_header_providers(catalog, units[i]);
    adopt_shared_definitions(catalog, units, unit_count);
    return catalog;
}

void catalog_free(Catalog *catalog) {
    GHashTable *tables[] = {catalog->commands, catalog->types,   catalog->functions,
                            catalog->named,    catalog->callers, catalog->providers};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(catalog->mains);
    arena_free(catalog->arena);
}

const IrType *catalog_type(const Catalog *catalog, IrKey key) {
    return g_hash_table_lookup(catalog->types, &key);
}

const Definition *catalog_enclosing(const Catalog *catalog, const Location *location) {
    g_autofree char *name = location->function ? plain_name(location->function) : NULL;
    const GPtrArray *overloads = name ? g_hash_table_lookup(catalog->named, name) : NULL;
    const Definition *nearest = NULL;
    for (unsigned i = 0; overloads && i < overloads->len; i++) {
        const Definition *candidate = overloads->pdata[i];
        uint32_t line = candidate->function->range.line;
        if (!(candidate->function->flags & IR_FUNCTION_PATTERN) && g_strcmp0(candidate->path, location->path) == 0 &&
            line <= location->line && (!nearest || line > nearest->function->range.line))
            nearest = candidate;
    }
    return nearest;
}
