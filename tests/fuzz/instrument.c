/* The scanners of compiler output accept any text, and only ever add to it. */
#include "reproduce/compile/instrument.h"
#include "support/fuzz.h"

#include <string.h>

static char *same_name(const char *symbol) {
    return g_strdup(symbol);
}

static void assert_kept(const char *text, size_t length, const GString *rewritten) {
    size_t found = 0;
    for (size_t i = 0; i < rewritten->len && found < length; i++)
        found += rewritten->str[i] == text[found];
    g_assert(found == length);
}

static Plan *plan_everything(const Report *report) {
    Plan *plan = plan_new(report);
    WatchedLines lines = {"/dev/null/a.cpp", 1, 9, 0, true};
    g_array_append_val(plan->lines, lines);
    GHashTable *sets[] = {plan->allocators, plan->double_releasers, plan->storage_variables};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        g_hash_table_add(sets[i], g_strdup("room"));
    g_hash_table_add(plan->storage_files, g_strdup(lines.path));
    plan->lifetimes = plan->double_destruction = plan->throwing_constructors = plan->library = true;
    return plan;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(Report) report = report_new("/dev/null", NULL, 0);
    g_autoptr(Plan) plan = plan_everything(report);
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) source = instrument_source(text, size, report->root, plan, WRAP_ALL);
    g_autoptr(GString) assembly =
        instrument_assembly(text, report->root, plan, &(ElfReader){.demangle = same_name}, covered);
    assert_kept(text, size, source);
    assert_kept(text, strlen(text), assembly);
    return 0;
}
