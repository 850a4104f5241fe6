#include "project/outline.h"
#include "support/unit.h"

static const Outline *scan(Arena *arena, const char *text) {
    return outline_scan(arena, text, strlen(text));
}

static void includes_carry_their_conditions_and_surroundings(void) {
    g_autoptr(Arena) arena = arena_new();
    const Outline *outline = scan(arena, "/* #include <no> */\r\n#if !defined(GUARD)\n#define GUARD\n"
                                         "#  include <sys/a.h> // b\n"
                                         "#ifdef HAVE_B\n#include \"b.h\"\n#else\n#include \"c.h\"\n#endif\n"
                                         "const char *s = R\"x(\n#include <no>\n{)x\";\n"
                                         "extern \"C\" {\n#include <d.h>\n}\n"
                                         "#pragma pack(push, 1)\n#include <e.h>\n#pragma pack(pop)\n"
                                         "#if __has_include(<f.h>)\n#undef F\n#endif\n#endif\n");
    REQUIRE(outline->include_count == 6 && outline->undefine_count == 1);
    const OutlineInclude *includes = outline->includes;
    ASSERT_TEXT(includes[0].name, "sys/a.h");
    CU_ASSERT(includes[0].is_angled && !includes[0].is_conditional && includes[0].line == 4);
    ASSERT_TEXT(includes[1].if_defined, "HAVE_B");
    CU_ASSERT(includes[2].is_conditional && !includes[2].if_defined && !includes[2].nesting);
    CU_ASSERT(includes[3].nesting == NESTED_IN_EXTERN_C && includes[4].nesting == NESTED_OTHERWISE);
    CU_ASSERT(includes[5].is_probe && outline->undefines[0].is_conditional);
    CU_ASSERT(outline->has_guard && outline->has_code && outline->has_extern_c && !outline->leaves_packing);
}

static void a_guard_must_precede_the_code(void) {
    g_autoptr(Arena) arena = arena_new();
    CU_ASSERT(scan(arena, "\xEF\xBB\xBF#pragma once\nint a;")->has_guard);
    CU_ASSERT(!scan(arena, "int a;\n#ifndef A\n#define A\n#endif\n")->has_guard);
    CU_ASSERT(!scan(arena, "#ifndef A\n#define B\nint a;\n#endif\n")->has_guard);
    CU_ASSERT(!scan(arena, "#define A { \\\n int a;\n")->has_code);
}

UNIT_TESTS(TEST(includes_carry_their_conditions_and_surroundings), TEST(a_guard_must_precede_the_code));
