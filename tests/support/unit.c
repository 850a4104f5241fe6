/* The main function of every unit test program, and its extra assertions. */
#include "unit.h"

#include <CUnit/Basic.h>
#include <stdlib.h>
#include <string.h>

static void assert_relation(gboolean holds, const char *left, const char *relation, const char *right, const char *file,
                            unsigned line) {
    g_autofree char *message =
        g_strdup_printf("\"%s\" should %s \"%s\"", left ? left : "(null)", relation, right ? right : "(null)");
    CU_assertImplementation(holds, line, message, file, "", CU_FALSE);
}

void unit_assert_text(const char *actual, const char *expected, const char *file, unsigned line) {
    assert_relation(g_strcmp0(actual, expected) == 0, actual, "equal", expected, file, line);
}

void unit_assert_contains(const char *text, const char *part, const char *file, unsigned line) {
    assert_relation(text && strstr(text, part), text, "contain", part, file, line);
}

void unit_pass(void) {
    CU_PASS("required");
}

void unit_stop(const char *condition, const char *file, unsigned line) {
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort(); /* a fatal assertion jumps out of the test */
}

int main(void) {
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite suite = CU_add_suite("unit", NULL, NULL);
    for (const CU_TestInfo *test = unit_tests; test->pName; test++)
        CU_add_test(suite, test->pName, test->pTestFunc);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    gboolean passed =
        CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failures() == 0 && CU_get_number_of_asserts() > 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
