/* The text that each repair produces, and the shapes that it must leave alone. */
#include "report/patch.h"
#include "report/suppression.h"
#include "support/marked.h"
#include "support/unit.h"

#define NO_FIX NULL

static void assert_fix_in(const char *path, Finding finding, const char *marked, const char *expected) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Report) report = report_on_marked(arena, path, marked, &finding);
    const Fix *fix = fix_for_finding(report->sources, &finding, arena);
    g_autoptr(GArray) patch = patch_new(&fix, fix != NULL);
    g_autoptr(GString) fixed = fix ? patch_apply(&g_array_index(patch, FilePatch, 0)) : g_string_new(marked);
    ASSERT_TEXT(fixed->str, expected ? expected : marked);
}

static void assert_fix(Finding finding, const char *marked, const char *expected) {
    assert_fix_in("a.cpp", finding, marked, expected);
}

static Finding repair(RepairKind kind, const char *text) {
    return (Finding){.repair = {.kind = kind, .text = text}, .release.name = "free", .origin.alignment = 8};
}

static void brackets_are_added_and_dropped(void) {
    Finding array = repair(REPAIR_RELEASE, "delete[]");
    assert_fix(array, "`delete p`;", "delete[] p;");
    assert_fix(array, "`::delete /* x */ (p)`;", "::delete[] /* x */ (p);");
    assert_fix(array, "`delete[] p`;", NO_FIX);
    Finding scalar = repair(REPAIR_RELEASE, "delete");
    assert_fix(scalar, "`delete [ ] p`;", "delete p;");
    assert_fix(scalar, "`delete []p`;", "delete p;");
    assert_fix(scalar, "`delete[](p)`;", "delete(p);");
    assert_fix(scalar, "`delete [/* n */] p`;", NO_FIX);
}

static void a_call_becomes_a_delete(void) {
    Finding array = repair(REPAIR_RELEASE, "delete[]");
    assert_fix(array, "`std::free( s->rows[i + 1] )`;", "delete[] s->rows[i + 1];");
    assert_fix(array, "`free(p - 1)`;", "delete[] (p - 1);");
    assert_fix(array, "`release(p)`;", NO_FIX);
    assert_fix(array, "`free(p, 8)`;", NO_FIX);
    assert_fix_in("a.c", array, "`free(p)`;", NO_FIX);
    assert_fix_in("shared_with_c.h", array, "`free(p)`;", NO_FIX);
}

static void a_delete_becomes_a_call(void) {
    Finding finding = repair(REPAIR_RELEASE, "free");
    assert_fix(finding, "#include <cstdlib>\n`delete[] (p)`;", "#include <cstdlib>\nstd::free(p);");
    assert_fix(finding, "#include <stdlib.h>\nvoid free();`delete *p`;",
               "#include <stdlib.h>\nvoid free();::free(*p);");
    finding.repair.needs_cast = true;
    assert_fix(finding, "#include <stdlib.h>\n`delete (a ? b : c)`;",
               "#include <stdlib.h>\nfree((void *)(a ? b : c));");
    finding = repair(REPAIR_RELEASE, "pclose");
    finding.release.name = "fclose";
    finding.origin.name = "popen";
    assert_fix(finding, "f = popen(); return `fclose(f)`;", "f = popen(); return pclose(f);");
    assert_fix(finding, "return `fclose(f)`;", NO_FIX);
}

static void free_brings_its_header(void) {
    Finding finding = repair(REPAIR_RELEASE, "free");
    assert_fix(finding, "#include <a> // a\r\n#if B\r\n#include <b>\r\n#endif\r\nx; `delete p`;",
               "#include <a> // a\r\n#include <stdlib.h>\r\n#if B\r\n#include <b>\r\n#endif\r\nx; free(p);");
    assert_fix(finding, "\xef\xbb\xbf// caf\xe9\nx; `delete p`;",
               "\xef\xbb\xbf// caf\xe9\n#include <stdlib.h>\nx; free(p);");
    assert_fix(finding, "#include <a> /* a\n*/\nx; `delete p`;",
               "#include <stdlib.h>\n#include <a> /* a\n*/\nx; free(p);");
}

static void shared_text_is_left_alone(void) {
    Finding finding = repair(REPAIR_RELEASE, "delete[]");
    assert_fix(finding, "const char *s = R\"x(\" `delete p` )x\";", NO_FIX);
    assert_fix(finding, "// \\\n`delete p`;", NO_FIX);
    assert_fix(finding, "#define DROP \\\n `delete p`\n", NO_FIX);
    assert_fix(finding, "n = 1'000; c = '\"'; `delete p`;", "n = 1'000; c = '\"'; delete[] p;");
    finding.location.in_template = true;
    assert_fix(finding, "@new T[2]@; `delete p`;", NO_FIX);
    finding.origin.location.in_template = true;
    assert_fix(finding, "@new T[2]@; `delete p`;", "new T[2]; delete[] p;");
    finding.location.in_macro = true;
    assert_fix(finding, "@new T[2]@; `delete p`;", NO_FIX);
}

static void an_owner_takes_the_array_form_if_its_uses_allow(void) {
    Finding finding = repair(REPAIR_OWNER_ARRAY, "T");
    assert_fix(finding, "std::unique_ptr<Row<A, B>> `p`(new T[2]); if (p) f(p.get());",
               "std::unique_ptr<Row<A, B>[]> p(new T[2]); if (p) f(p.get());");
    assert_fix(finding, "auto `p` = std::shared_ptr<T>(new T[2]);", "auto p = std::shared_ptr<T[]>(new T[2]);");
    assert_fix(finding, "f() { unique_ptr<T> p; p->go(); } g() { unique_ptr<T> p; `p.reset(new T[2])`; }",
               "f() { unique_ptr<T> p; p->go(); } g() { unique_ptr<T[]> p; p.reset(new T[2]); }");
    assert_fix(finding, "struct A { A() : `p(new T[2])` {} unique_ptr<T> p; };",
               "struct A { A() : p(new T[2]) {} unique_ptr<T[]> p; };");
    assert_fix(finding, "struct B { unique_ptr<T> p; }; struct A { A() : `p(new T[2])` {} unique_ptr<T> p; };", NO_FIX);
    assert_fix(finding, "unique_ptr<T> `p`(new T[2]); p->go();", NO_FIX);
    assert_fix(finding, "unique_ptr<T> `p`(new T[2]); return p;", NO_FIX);
    assert_fix(finding, "unique_ptr<T> `p`(new T[2]), q(new T);", NO_FIX);
    assert_fix(finding, "unique_ptr<T, D> `p`(new T[2]);", NO_FIX);
    assert_fix(finding, "void f(unique_ptr<T> `p`);", NO_FIX);
    assert_fix(finding, "auto_ptr<T> `p`(new T[2]);", NO_FIX);
}

static void a_destructor_call_goes_before_the_site(void) {
    Finding finding = repair(REPAIR_DESTRUCTOR_CALL, "ns::Row<int>");
    assert_fix(finding, "{\n\tauto *r = @new (b) ns::Row<int>@;\n`}`",
               "{\n\tauto *r = new (b) ns::Row<int>;\n\tr->~Row();\n}");
    assert_fix(finding, "{ @new (b) T(1)@; `free(b)`; }", "{ new (b) T(1); reinterpret_cast<T *>(b)->~T(); free(b); }");
    assert_fix(finding, "{ T *t = @new (b) T@; if (x) `return 1`; }",
               "{ T *t = new (b) T; if (x) { t->~T(); return 1; } }");
    assert_fix(repair(REPAIR_DESTRUCTOR_CALL, "std::string"), "{ auto s = @new (b) std::string@; `}`",
               "{ auto s = new (b) std::string; s->~basic_string(); }");
}

static void a_destructor_call_needs_a_certain_object(void) {
    Finding finding = repair(REPAIR_DESTRUCTOR_CALL, "T");
    assert_fix(finding, "{ if (x) @new (b) T@; `free(b)`; }", NO_FIX);
    assert_fix(finding, "{ if (x) { @new (b) T@; } `free(b)`; }", NO_FIX);
    assert_fix(finding, "{ T *t = @new (b) T@; if (x) t->~T(); `}`", NO_FIX);
    assert_fix(finding, "{ T *t = @new (b + 8) T@; t = u; `}`", NO_FIX);
    assert_fix(finding, "{ T *t = @new (b) T@; `return t->n`; }", NO_FIX);
    assert_fix(finding, "{ T *t = @new (b) T@; return 0; `}`", NO_FIX);
    assert_fix(finding, "{ T *t = @new (b) T[2]@; `}`", NO_FIX);
}

static void alignas_names_the_type_only_where_it_is_visible(void) {
    Finding finding = repair(REPAIR_ALIGNAS, "ns::T");
    assert_fix(finding, "{ static char `b`[sizeof(T)]; @new (b) T@; }",
               "{ alignas(T) static char b[sizeof(T)]; new (b) T; }");
    assert_fix(finding, "private: std::byte `b`[64];", "private: alignas(8) std::byte b[64];");
    assert_fix(finding, "char a, `b`[64];", NO_FIX);
    assert_fix(finding, "extern char `b`[64];", NO_FIX);
}

static void a_diff_has_context_and_merges_near_edits(void) {
    g_autoptr(Arena) arena = arena_new();
    Finding finding = {0};
    g_autoptr(Report) report = report_on_marked(arena, "a", "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\nend", &finding);
    const Source *source = sources_get(report->sources, "a");
    const Fix first = {"", source, (const Edit[]){{0, 1, "one"}, {4, 4, "new\n"}}, 2};
    const Fix colliding = {"", source, (const Edit[]){{0, 1, "uno"}, {8, 9, "five"}}, 2};
    const Fix last = {"", source, (const Edit[]){{0, 1, "one"}, {33, 33, "!"}}, 2};
    g_autoptr(GArray) patch = patch_new((const Fix *const[]){&first, &colliding, &last}, 3);
    g_autoptr(GString) diff = g_string_new(NULL);
    patch_append_diff(diff, &g_array_index(patch, FilePatch, 0), "a b\n");
    ASSERT_TEXT(diff->str, "--- \"a/a b\\n\"\n+++ \"b/a b\\n\"\n"
                           "@@ -1,6 +1,7 @@\n-1\n+one\n 2\n+new\n 3\n 4\n 5\n 6\n"
                           "@@ -11,4 +12,4 @@\n 11\n 12\n 13\n-end\n\\ No newline at end of file\n"
                           "+end!\n\\ No newline at end of file\n");
}

static void a_suppression_goes_above_the_line(void) {
    g_autoptr(Arena) arena = arena_new();
    Finding finding = {.rule = &rule_leak};
    g_autoptr(Report) report = report_on_marked(arena, "a.c", "{\r\n\tif (x) `return`;\r\n}", &finding);
    const Fix *fix = suppression_fix(report->sources, &finding, arena);
    g_autoptr(GArray) patch = patch_new(&fix, 1);
    g_autoptr(GString) text = patch_apply(&g_array_index(patch, FilePatch, 0));
    ASSERT_TEXT(text->str, "{\r\n\t/* allocmatch-ignore leak */\r\n\tif (x) return;\r\n}");
}

UNIT_TESTS(TEST(brackets_are_added_and_dropped), TEST(a_call_becomes_a_delete), TEST(a_delete_becomes_a_call),
           TEST(free_brings_its_header), TEST(shared_text_is_left_alone),
           TEST(an_owner_takes_the_array_form_if_its_uses_allow), TEST(a_destructor_call_goes_before_the_site),
           TEST(a_destructor_call_needs_a_certain_object), TEST(alignas_names_the_type_only_where_it_is_visible),
           TEST(a_diff_has_context_and_merges_near_edits), TEST(a_suppression_goes_above_the_line));
