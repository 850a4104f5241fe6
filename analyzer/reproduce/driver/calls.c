#include "reproduce/driver/calls.h"

#include "reproduce/names.h"

#include <string.h>

enum { MOST_CALLER_LEVELS = 3 };

void add_once(GPtrArray *list, const void *item) {
    if (item && !g_ptr_array_find(list, item, NULL))
        g_ptr_array_add(list, (void *)item);
}

/* An operator is called by name only to see whether it keeps its contract. */
static bool is_callable(const Catalog *catalog, const Finding *finding, const Definition *definition) {
    const IrFunction *function = definition->function;
    const IrType *owner = catalog_type(catalog, function->owner);
    bool is_eligible = is_operator_new(function->name)
                           ? finding->rule == &rule_operator_contract
                           : !definition_is(definition, IR_FUNCTION_SYSTEM) && !is_operator_delete(function->name);
    return is_eligible && definition->command && definition_is(definition, IR_FUNCTION_PUBLIC) &&
           !definition_is(definition, IR_FUNCTION_PATTERN | IR_FUNCTION_SYNTHETIC) &&
           strcmp(function->name, "main") != 0 && !(owner && owner->flags & IR_TYPE_CLOSURE);
}

static const GPtrArray *callers_of(const Catalog *catalog, const Definition *definition) {
    return g_hash_table_lookup(catalog->callers, &definition->function->key);
}

static const Definition *way_in(const Catalog *catalog, const Finding *finding, const Definition *definition,
                                unsigned levels) {
    if (is_callable(catalog, finding, definition))
        return definition;
    const GPtrArray *callers = levels ? callers_of(catalog, definition) : NULL;
    const Definition *found = NULL;
    for (unsigned i = 0; callers && !found && i < callers->len; i++)
        found = way_in(catalog, finding, callers->pdata[i], levels - 1);
    return found;
}

static bool is_called_by_another(const Catalog *catalog, const Definition *definition, GPtrArray *others) {
    const GPtrArray *callers = callers_of(catalog, definition);
    for (unsigned i = 0; callers && i < callers->len; i++) {
        const Definition *caller = callers->pdata[i];
        if (caller != definition && strcmp(caller->function->name, "main") != 0 &&
            g_ptr_array_find(others, caller, NULL))
            return true;
    }
    return false;
}

GPtrArray *driver_traced_functions(const Catalog *catalog, const Finding *finding) {
    GPtrArray *traced = g_ptr_array_new();
    for (uint32_t i = 0; i < finding->step_count; i++)
        add_once(traced, catalog_enclosing(catalog, &finding->steps[i].location));
    add_once(traced, catalog_enclosing(catalog, &finding->origin.location));
    add_once(traced, catalog_enclosing(catalog, &finding->release.location));
    return traced;
}

static gboolean has_name(const void *definition, const void *name) {
    return g_strcmp0(((const Definition *)definition)->function->name, name) == 0;
}

GPtrArray *driver_calls(const Catalog *catalog, const Finding *finding, GPtrArray *traced) {
    bool has_entry = g_ptr_array_find_with_equal_func(traced, finding->entry_function, has_name, NULL);
    GPtrArray *calls = g_ptr_array_new();
    for (unsigned i = 0; i < traced->len; i++) {
        const Definition *definition = traced->pdata[i];
        if (has_entry ? has_name(definition, finding->entry_function)
                      : !is_called_by_another(catalog, definition, traced))
            add_once(calls, way_in(catalog, finding, definition, MOST_CALLER_LEVELS));
    }
    return calls;
}
