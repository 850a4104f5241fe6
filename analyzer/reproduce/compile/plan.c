/* Arms probes for findings. */
#include "reproduce/compile/plan.h"

#include "reproduce/names.h"
#include "support/path.h"

#include <string.h>

static GHashTable *set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void watch(Plan *plan, const Report *report, unsigned entry, const Location *location, bool is_hand_over) {
    if (!location->line || location->is_system)
        return;
    g_autofree char *path = path_resolve(report->root, location->path);
    WatchedLines lines = {arena_strdup(report->arena, path), location->line, MAX(location->line, location->end_line),
                          entry, is_hand_over};
    g_array_append_val(plan->lines, lines);
}

/* The heap sees its own functions without help. */
static void follow_function(GHashTable *set, const End *end) {
    static const char *const heap_functions[] = {"malloc",         "calloc", "realloc", "reallocarray", "aligned_alloc",
                                                 "posix_memalign", "strdup", "strndup", "free",         NULL};
    if (end->form != FORM_FUNCTION || end->by_owner || !end->name)
        return;
    const char *name = end->name + (g_str_has_prefix(end->name, "std::") ? strlen("std::") : 0);
    g_autofree char *plain = plain_name(name);
    if (!g_strv_contains(heap_functions, plain) && !is_operator_new(plain) && !is_operator_delete(plain))
        g_hash_table_add(set, g_steal_pointer(&plain));
}

static void follow_storage(Plan *plan, const Report *report, const Finding *finding) {
    const char *name = finding->earlier.name;
    if (!name || finding->earlier.form == FORM_FUNCTION)
        return;
    const char *last_part = name + strlen(name);
    while (last_part > name && (g_ascii_isalnum(last_part[-1]) || last_part[-1] == '_'))
        last_part--;
    g_hash_table_add(plan->storage_variables, g_strdup(last_part));
    const Location *locations[] = {&finding->origin.location, &finding->earlier.location};
    for (size_t i = 0; i < G_N_ELEMENTS(locations) + finding->step_count; i++) {
        const Location *location =
            i < G_N_ELEMENTS(locations) ? locations[i] : &finding->steps[i - G_N_ELEMENTS(locations)].location;
        if (location->path && !location->is_system)
            g_hash_table_add(plan->storage_files, path_resolve(report->root, location->path));
    }
}

static bool is_library_end(const End *end) {
    return end->by_owner || end->location.is_system ||
           (end->name && (strstr(end->name, "std::") || strstr(end->name, "make_") || strstr(end->name, "construct")));
}

static void arm(Plan *plan, const Report *report, unsigned entry) {
    const Finding *finding = &report_entry(report, entry)->finding;
    const Rule *rule = finding->rule;
    watch(plan, report, entry, &finding->location, false);
    watch(plan, report, entry, &finding->release.location, finding->release.by_owner);
    if (finding->earlier.by_owner)
        watch(plan, report, entry, &finding->earlier.location, true);
    if (rule == &rule_leak || rule == &rule_placement_no_destructor)
        watch(plan, report, entry, &finding->origin.location, false);

    if (rule == &rule_family_mismatch || rule == &rule_double_free) {
        follow_function(plan->allocators, &finding->origin);
        follow_function(rule == &rule_double_free ? plan->double_releasers : plan->wrong_releasers, &finding->release);
    } else if (rule == &rule_placement_storage) {
        follow_storage(plan, report, finding);
    } else if (rule == &rule_operator_contract && finding->origin.name) {
        g_hash_table_add(plan->operators, plain_name(finding->origin.name));
    }
    plan->double_destruction |= rule == &rule_double_destroy;
    plan->lifetimes |= rule == &rule_double_destroy || rule == &rule_placement_no_destructor;
    plan->throwing_constructors |= rule == &rule_operator_pair;
    plan->leaks |= rule == &rule_leak;
    plan->library |= plan->lifetimes || is_library_end(&finding->origin) || is_library_end(&finding->release);
}

Plan *plan_new(const Report *report) {
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.lines = g_array_new(false, false, sizeof(WatchedLines)),
                   .allocators = set_new(),
                   .wrong_releasers = set_new(),
                   .double_releasers = set_new(),
                   .operators = set_new(),
                   .storage_variables = set_new(),
                   .storage_files = set_new()};
    for (unsigned i = 0; i < report->entries->len; i++)
        arm(plan, report, i);
    return plan;
}

void plan_free(Plan *plan) {
    GHashTable *sets[] = {plan->allocators, plan->wrong_releasers,   plan->double_releasers,
                          plan->operators,  plan->storage_variables, plan->storage_files};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        g_hash_table_unref(sets[i]);
    g_array_unref(plan->lines);
    g_free(plan);
}
