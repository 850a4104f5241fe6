/* Identity, suppression, baselines and formats, on findings built by hand. */
#include "report/baseline.h"
#include "report/formats.h"
#include "support/marked.h"
#include "support/unit.h"

#include <string.h>

static Finding mismatch(void) {
    return (Finding){.rule = &rule_array_mismatch,
                     .severity = SEVERITY_ERROR,
                     .message = "delete releases new[]",
                     .consequence = "It crashes.",
                     .remedy = "Use delete[].",
                     .location.function = "f",
                     .origin.form = FORM_ARRAY};
}

static Report *report_with(Arena *arena, const char *path, const char *marked, Finding finding) {
    Report *report = report_on_marked(arena, path, marked, &finding);
    report_add(report, &finding);
    return report;
}

static const char *id_of(Arena *arena, const char *marked) {
    g_autoptr(Report) report = report_with(arena, "a.cpp", marked, mismatch());
    return arena_strdup(arena, report_entry(report, 0)->id);
}

static void ids_ignore_layout_but_not_code(void) {
    g_autoptr(Arena) arena = arena_new();
    const char *id = id_of(arena, "p = @new T[2]@; `delete p`;");
    /* Stored baselines depend on this very value. */
    ASSERT_TEXT(id, "dd5514caaed10ddc");
    ASSERT_TEXT(id_of(arena, "\r\n\r\np=@new T [ 2 ]@;\r\n\t`delete /* old */\r\n p`;"), id);
    CU_ASSERT_STRING_NOT_EQUAL(id_of(arena, "p = @new T[2]@; `delete q`;"), id);
    CU_ASSERT_STRING_NOT_EQUAL(id_of(arena, "p = @new U[2]@; `delete p`;"), id);
}

static bool is_suppressed(const char *marked) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Report) report = report_with(arena, "a.cpp", marked, mismatch());
    return report->suppressed_count == 1 && report->entries->len == 0;
}

static void comments_suppress_their_rule_at_either_end(void) {
    CU_ASSERT(is_suppressed("p = @new T[2]@;\n`delete p`; // allocmatch-ignore array-mismatch: old code"));
    CU_ASSERT(is_suppressed("/* allocmatch-ignore leak, array-mismatch */\n// more\np =\n@new T[2]@;\n`delete p`;"));
    CU_ASSERT_FALSE(is_suppressed("`delete p`; // allocmatch-ignore leak: array-mismatch"));
    CU_ASSERT_FALSE(is_suppressed("`delete p`; // allocmatch-ignore"));
    CU_ASSERT_FALSE(is_suppressed("f(); // allocmatch-ignore array-mismatch\n`delete p`;"));
    CU_ASSERT_FALSE(is_suppressed("// allocmatch-ignore array-mismatch\nf();\n`delete p`;"));
    CU_ASSERT_FALSE(is_suppressed("`delete p`; f(\"// allocmatch-ignore array-mismatch\");"));
}

static void a_baseline_entry_excuses_one_finding(void) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Report) report = report_with(arena, "a.cpp", "`delete p`;", mismatch());
    g_autoptr(Baseline) recorded = baseline_parse("b", "", 0, NULL);
    baseline_record(recorded, report);
    g_autofree char *text = baseline_print(recorded);
    ASSERT_CONTAINS(text,
                    "{\"allocmatch_baseline\":1}\n{\"path\":\"a.cpp\",\"function\":\"f\",\"rule\":\"array-mismatch\"");

    Finding twin = report_entry(report, 0)->finding;
    report_add(report, &twin);
    CU_ASSERT_STRING_NOT_EQUAL(report_entry(report, 0)->fingerprint, report_entry(report, 1)->fingerprint);
    g_autoptr(Baseline) baseline = baseline_parse("b", text, strlen(text), NULL);
    REQUIRE(baseline);
    baseline_apply(baseline, report);
    CU_ASSERT(report->entries->len == 1 && report->baselined_count == 1 && baseline_entry(baseline, 0)->is_used);
}

static void assert_refused(const char *text, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Baseline) baseline = baseline_parse("b", text, strlen(text), &error);
    CU_ASSERT_PTR_NULL(baseline);
    ASSERT_CONTAINS(error ? error->message : NULL, expected);
}

static void a_damaged_baseline_is_refused(void) {
    assert_refused("int main() {}\n", "b:1:1: this is not a baseline");
    assert_refused("{\"allocmatch_baseline\":2}\n", "needs a later allocmatch");
    assert_refused("{\"allocmatch_baseline\":1}\r\n\r\n<<<<<<< HEAD\r\n", "b:3:1: a merge conflict");
    assert_refused("{\"allocmatch_baseline\":1}\n{\"path\":\"a\",\"rule\":\"leak\"}",
                   "b:2:1: this entry has no \"id\"");
}

typedef void Format(GString *out, const Report *report, const Style *style);

static const char *print(Arena *arena, Format *format, const char *path, const char *marked, Finding finding) {
    g_autoptr(Report) report = report_with(arena, path, marked, finding);
    g_autoptr(GString) out = g_string_new(NULL);
    format(out, report, &(Style){.directory = "/project"});
    return arena_strdup(arena, out->str);
}

static void text_puts_carets_under_the_code(void) {
    g_autoptr(Arena) arena = arena_new();
    ASSERT_TEXT(print(arena, format_text, "a.cpp",
                      "\xef\xbb\xbfp = @new T[2]@;\r\n\t/* \xe4\xb8\xad\xe9 */ `delete p`;", mismatch()),
                "a.cpp:2:13: error: delete releases new[] [array-mismatch]\n"
                "    2 |         /* \xe4\xb8\xad\\xe9 */ delete p;\n"
                "      |                      ^~~~~~~~\n"
                "a.cpp:1:8: note: allocated here\n"
                "    1 | p = new T[2];\n"
                "      |     ^~~~~~~~\n"
                "  consequence: It crashes.\n"
                "  remedy: Use delete[].\n\n");
}

static void text_shortens_long_lines_and_traces(void) {
    g_autoptr(Arena) arena = arena_new();
    Step steps[20];
    for (uint32_t i = 0; i < G_N_ELEMENTS(steps); i++)
        steps[i] = (Step){{.path = "b.cpp", .line = i + 1}, "passed on"};
    Finding finding = mismatch();
    finding.steps = steps;
    finding.step_count = G_N_ELEMENTS(steps);
    const char *text =
        print(arena, format_text, "a.cpp", arena_printf(arena, "%9999s`delete p`;%9999s", "", ""), finding);
    ASSERT_CONTAINS(text, "b.cpp:2: note: passed on\n  (16 more steps; --format json has them all)\nb.cpp:19: note");
    CU_ASSERT(strlen(text) < 700);
}

static void hostile_text_stays_text(void) {
    g_autoptr(Arena) arena = arena_new();
    Finding finding = mismatch();
    finding.message = "{0} [x](http://x) 100%\n::error::\033[2J ##[group]\xff";
    static const char path[] = "::a, b#%\n\xff.cpp";
    static const char code[] = "/* \xf0\x9f\x98\x80\033 */ `delete p`;";

    const char *text = print(arena, format_text, path, code, finding);
    ASSERT_CONTAINS(text,
                    "./::a, b#%\\x0a\\xff.cpp:1:13: error: {0} [x](http://x) 100%\\x0a::error::\\x1b[2J ##\\x5bgroup]");
    CU_ASSERT_PTR_NULL(strchr(text, '\033'));

    const char *github = print(arena, format_github, path, code, finding);
    ASSERT_CONTAINS(github, "::error file=%3A%3Aa%2C b#%25%0A\\xff.cpp,line=1,endLine=1,col=11,endColumn=19,"
                            "title=allocmatch%3A array-mismatch::{0} [x](http://x) 100%25%0A::error::\\x1b");
    CU_ASSERT_PTR_EQUAL(strchr(github, '\n'), github + strlen(github) - 1);

    const char *sarif = print(arena, format_sarif, path, code, finding);
    ASSERT_CONTAINS(sarif, "\"%3A%3Aa%2C%20b%23%25%0A%FF.cpp\"");
    ASSERT_CONTAINS(sarif, "{{0}} \\\\[x\\\\](http://x)");
    ASSERT_CONTAINS(sarif, "\"startColumn\":\t11,");
    Format *json_formats[] = {format_sarif, format_json, format_gitlab};
    for (size_t i = 0; i < G_N_ELEMENTS(json_formats); i++) {
        const char *json = print(arena, json_formats[i], path, code, finding);
        CU_ASSERT(g_utf8_validate(json, -1, NULL) && !strchr(json, '\033') && !strstr(json, "##["));
    }
}

static void a_finding_may_be_nowhere(void) {
    g_autoptr(Arena) arena = arena_new();
    Finding finding = {.rule = &rule_leak, .message = "lost"};
    ASSERT_TEXT(print(arena, format_text, "a.cpp", "", finding), "allocmatch: warning: lost [leak]\n\n");
    ASSERT_TEXT(print(arena, format_github, "a.cpp", "", finding), "::warning title=allocmatch%3A leak::lost.\n");
    ASSERT_CONTAINS(print(arena, format_sarif, "a.cpp", "", finding), "\"lost.\"");
    ASSERT_CONTAINS(print(arena, format_gitlab, "a.cpp", "", finding), "\"begin\":\t1");
}

static void sarif_lists_a_rule_from_outside_the_table(void) {
    g_autoptr(Arena) arena = arena_new();
    Rule own = rule_leak;
    own.id = "own-rule";
    const char *sarif = print(arena, format_sarif, "a.cpp", "", (Finding){.rule = &own, .message = "m"});
    ASSERT_CONTAINS(sarif, "\"id\":\t\"own-rule\"");
    ASSERT_CONTAINS(sarif, arena_printf(arena, "\"ruleIndex\":\t%zu,", rule_count));
}

UNIT_TESTS(TEST(sarif_lists_a_rule_from_outside_the_table), TEST(ids_ignore_layout_but_not_code),
           TEST(comments_suppress_their_rule_at_either_end), TEST(a_baseline_entry_excuses_one_finding),
           TEST(a_damaged_baseline_is_refused), TEST(text_puts_carets_under_the_code),
           TEST(text_shortens_long_lines_and_traces), TEST(hostile_text_stays_text), TEST(a_finding_may_be_nowhere));
