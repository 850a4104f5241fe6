/* The rewrites that put probes into preprocessed source, and the names that select them. */
#include "reproduce/compile/instrument.h"
#include "reproduce/names.h"
#include "support/unit.h"

#include <string.h>

/* Compares without the probes' namespace and without blanks. */
static void assert_wrapped(const char *source, const char *expected, bool with_library) {
    g_autoptr(Report) report = report_new("/", NULL, 0);
    g_autoptr(Plan) plan = plan_new(report);
    plan->library = with_library;
    g_autoptr(GString) actual = instrument_source(source, strlen(source), "/", plan, WRAP_ALL);
    g_autoptr(GString) wanted = g_string_new(expected ? expected : source);
    g_string_replace(actual, "::allocmatch_probe::", "", 0);
    g_string_replace(actual, " ", "", 0);
    g_string_replace(wanted, " ", "", 0);
    ASSERT_TEXT(actual->str, wanted->str);
}

static void new_expressions_end_where_the_grammar_says(void) {
    assert_wrapped("*new A<B<1>, (2 > 1)>::C *[n]{} + 1", "*(begin(1), made(1, 1, new A<B<1>, (2 > 1)>::C *[n]{})) + 1",
                   false);
    assert_wrapped("f(::new (p) T[n], 2)", "f((begin(1), made(1, 7, ::new (p) T[counted(1, (n))])), 2)", false);
    assert_wrapped("new (p) T[2]{a, b};", "(begin(1), made(1, 5, (counted(1, (2)), new (p) T[2]{a, b})));", false);
    assert_wrapped("new (std::nothrow) T(new U);",
                   "(begin(1), made(1, 0, new (std::nothrow) T((begin(2), made(2, 0, new U)))));", false);
}

static void delete_expressions_wrap_their_operand(void) {
    assert_wrapped("c ? delete[] static_cast<P<a, b> *>(p) : f()",
                   "c ? delete[] deleting<1>(1, static_cast<P<a, b> *>(p), 0) : f()", false);
    assert_wrapped("delete new T;", "delete deleting<1>(0, (begin(2), made(2, 0, new T)), 0);", false);
}

static void other_uses_of_the_keywords_stay(void) {
    assert_wrapped("void *operator new(size_t); T(T &) = delete; operator delete[](p); f(\"new T\");", NULL, false);
    assert_wrapped("auto f() noexcept(noexcept(::new T)) -> decltype(new T); new (T)(1); new", NULL, false);
}

static void system_headers_are_wrapped_only_when_needed(void) {
    const char *source = "# 1 \"/usr/x.h\" 1 3\ndelete a;\n# 2 \"3.cpp\" 2\ndelete b;";
    assert_wrapped(source, "# 1 \"/usr/x.h\" 1 3\ndelete a;\n# 2 \"3.cpp\" 2\ndelete deleting<1>(0, b, 0);", false);
    assert_wrapped(source,
                   "# 1 \"/usr/x.h\" 1 3\ndelete deleting<1>(0, a, 0);\n# 2 \"3.cpp\" 2\ndelete deleting<2>(0, b, 0);",
                   true);
}

static void demangled_names_become_plain(void) {
    const char *const pairs[][2] = {
        {"free", "free"},
        {"(anonymous namespace)::Pool<int, 4ul>::take(unsigned long) const", "Pool::take"},
        {"std::vector<int, A<int> >* ns::make[abi:cxx11]<int>(int (*)(char))", "ns::make"},
        {"void Box<int>::operator delete[]<long>(void*, long)", "Box::operator delete[]"},
        {"main::Local::~Local()", "main::Local::~Local"},
        {"run(int)::Local::operator()(int)", "run::Local::operator()"},
        {"operator<(A const&, A const&)", "operator<"},
        {"vtable for ns::Shape<int>", "ns::Shape"},
        {"operators::list()", "operators::list"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *name = plain_name(pairs[i][0]);
        ASSERT_TEXT(name, pairs[i][1]);
    }
}

UNIT_TESTS(TEST(new_expressions_end_where_the_grammar_says), TEST(delete_expressions_wrap_their_operand),
           TEST(other_uses_of_the_keywords_stay), TEST(system_headers_are_wrapped_only_when_needed),
           TEST(demangled_names_become_plain));
