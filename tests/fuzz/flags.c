/* Any database or command gives flags or an error, and no flag that reaches Clang could write a file or load code. */
#include "project/flags.h"
#include "project/command.h"
#include "project/database.h"
#include "support/fuzz.h"

#define ROOT "/dev/null/project"

static void check_flags(Arena *arena, const DatabaseEntry *entry) {
    static const char *const forbidden[] = {"-o", "-M", "-X", "-W", "-fplugin", "-fmodule", "-save", "@"};
    g_autoptr(FlagsTable) table = flags_table_new(arena, ROOT, (const char *const[]){NULL});
    const ParseFlags *flags = flags_for_command(table, &entry->command);
    g_assert(flags->project_arguments.count % 2 == 0);
    for (uint32_t i = 0; i < flags->system_arguments.count; i++) {
        const char *argument = flags->system_arguments.items[i];
        for (size_t j = 0; j < G_N_ELEMENTS(forbidden); j++)
            g_assert(!g_str_has_prefix(argument, forbidden[j]));
        i += command_option_has_value(argument);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    /* A response file's name would send the reader around this machine. */
    g_strdelimit(text, "@", '_');
    if (strstr(text, "\\u0040"))
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) entries = database_parse(arena, ROOT "/compile_commands.json", text, strlen(text), &error);
    g_assert((entries == NULL) != (error == NULL));
    for (unsigned i = 0; entries && i < entries->len; i++)
        check_flags(arena, &g_array_index(entries, DatabaseEntry, i));
    g_auto(GStrv) words = command_split(text, NULL);
    if (words) {
        DatabaseEntry entry = database_entry(arena, ROOT, ROOT "/a.cpp", (const char *const *)words);
        check_flags(arena, &entry);
    }
    return 0;
}
