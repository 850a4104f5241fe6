#include "project/flags.h"
#include "project/command.h"
#include "project/database.h"
#include "support/unit.h"

static const ParseFlags *flags_of(Arena *arena, const char *root, const char *source, const char *command) {
    g_auto(GStrv) words = command_split(command, NULL);
    DatabaseEntry entry = database_entry(arena, root, source, (const char *const *)words);
    g_autoptr(FlagsTable) table = flags_table_new(arena, root, (const char *const[]){NULL});
    return flags_for_command(table, &entry.command);
}

static void assert_words(Words words, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < words.count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", words.items[i]);
    ASSERT_TEXT(text->str, expected);
}

static void flags_are_split_by_what_they_affect(void) {
    g_autoptr(Arena) arena = arena_new();
    const ParseFlags *flags = flags_of(arena, "/no/root", "a.cc",
                                       "ccache g++ -std=c++11 -O2 -Wall -DA=1 -D_GNU_SOURCE -U B -I../x -iquote q "
                                       "-fno-rtti -fPIC -m32 -mtune=z -include f.h -MF -Dnot -o -Inot -c a.cc");
    assert_words(flags->system_arguments, "-std=c++11 -D _GNU_SOURCE -fno-rtti -m32");
    assert_words(flags->project_arguments, "-D A=1 -U B -I /no/x -iquote /no/root/q");
    assert_words(flags->include_folders, "/no/x");
    assert_words(flags->quote_folders, "/no/root/q");
    assert_words(flags->forced_includes, "f.h");
}

static void the_language_follows_x_then_the_compiler_then_the_name(void) {
    g_autoptr(Arena) arena = arena_new();
    CU_ASSERT(!flags_of(arena, "/no", "a.c", "gcc -c a.c")->is_cxx);
    CU_ASSERT(flags_of(arena, "/no", "a.C", "gcc -c a.C")->is_cxx);
    CU_ASSERT(flags_of(arena, "/no", "a.c", "/bin/g++-12 -c a.c")->is_cxx);
    CU_ASSERT(!flags_of(arena, "/no", "a.cc", "g++ -x c -c a.cc")->is_cxx);
}

static void the_hash_is_the_same_in_another_checkout(void) {
    g_autoptr(Arena) arena = arena_new();
    uint64_t hash = flags_of(arena, "/no/one", "a.c", "cc -Iinclude -DD=/no/one/d a.c")->hash;
    CU_ASSERT(hash == flags_of(arena, "/no/two", "a.c", "gcc -g -I /no/two/include -DD=/no/two/d a.c")->hash);
    CU_ASSERT(hash != flags_of(arena, "/no/two", "a.c", "cc -I/no/one/include -DD=/no/two/d a.c")->hash);
}

static void only_include_folders_extend_flags(void) {
    g_autoptr(Arena) arena = arena_new();
    const ParseFlags *narrow = flags_of(arena, "/no", "a.c", "cc -DA -Ipublic");
    const ParseFlags *wide = flags_of(arena, "/no", "a.c", "cc -DA -Iprivate -Ipublic");
    CU_ASSERT(flags_extend(wide, narrow) && !flags_extend(narrow, wide));
    CU_ASSERT(!flags_extend(flags_of(arena, "/no", "a.c", "cc -DA -DB -Ipublic"), narrow));
}

UNIT_TESTS(TEST(flags_are_split_by_what_they_affect), TEST(the_language_follows_x_then_the_compiler_then_the_name),
           TEST(the_hash_is_the_same_in_another_checkout), TEST(only_include_folders_extend_flags));
