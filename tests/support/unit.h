/* The harness of tests/unit. Each file there is one program, which lists its tests:
 *
 *     UNIT_TESTS(TEST(copies_are_equal), TEST(reset_reuses_memory));
 */
#pragma once

#include <CUnit/CUnit.h>
#include <glib.h>

extern const CU_TestInfo unit_tests[];

#define TEST(function) {#function, function}
#define UNIT_TESTS(...) const CU_TestInfo unit_tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL}

/* Unlike CU_ASSERT_STRING_EQUAL, these print both strings and accept NULL. */
#define ASSERT_TEXT(actual, expected) unit_assert_text((actual), (expected), __FILE__, __LINE__)
#define ASSERT_CONTAINS(text, part) unit_assert_contains((text), (part), __FILE__, __LINE__)
/* Ends the test unless the condition holds; static analysis sees that it does not return. */
#define REQUIRE(condition) ((condition) ? unit_pass() : unit_stop(#condition, __FILE__, __LINE__))

void unit_assert_text(const char *actual, const char *expected, const char *file, unsigned line);
void unit_assert_contains(const char *text, const char *part, const char *file, unsigned line);
void unit_pass(void);
G_GNUC_NORETURN void unit_stop(const char *condition, const char *file, unsigned line);
