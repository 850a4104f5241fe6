/* Which run-time events confirm a finding. */
#include "reproduce/observe/match.h"
#include "support/unit.h"

#include <string.h>

#define AT(number, name)                                                                                               \
    {                                                                                                                  \
        .location = {.path = "a.cpp", .line = (number), .function = (name) }                                           \
    }
#define LIBRARY                                                                                                        \
    {                                                                                                                  \
        .location = {.path = "/usr/include/memory", .line = 9, .is_system = true }                                     \
    }
#define SITE(...) {"", NULL, 0, (const Frame[]){__VA_ARGS__}, sizeof((const Frame[]){__VA_ARGS__}) / sizeof(Frame)}

/* Allocated on line 10, released on line 20. */
static bool confirms(const Rule *rule, const char *seen, EventSite origin, EventSite release) {
    Finding finding = {.rule = rule,
                       .origin = {.location = {.path = "a.cpp", .line = 10}, .form = FORM_FUNCTION, .name = "take"},
                       .release = {.location = {.path = "a.cpp", .line = 20}, .form = FORM_SCALAR}};
    Event event = {.kind = EVENT_FAULT, .rule = seen, .origin = origin, .release = release};
    return match_fault(&finding, &(EventLog){&event, 1, 0});
}

static bool confirms_at(EventSite origin, EventSite release) {
    return confirms(&rule_array_mismatch, "array-mismatch", origin, release);
}

static void both_sites_must_match(void) {
    CU_ASSERT(confirms_at((EventSite)SITE(AT(10, "f")), (EventSite)SITE(AT(20, "g"))));
    CU_ASSERT(!confirms_at((EventSite)SITE(AT(11, "f")), (EventSite)SITE(AT(20, "g"))));
    CU_ASSERT(!confirms_at((EventSite)SITE(AT(10, "f")), (EventSite)SITE(AT(21, "g"))));
    CU_ASSERT(!confirms_at((EventSite){0}, (EventSite)SITE(AT(20, "g"))));
}

static void a_site_is_seen_through_its_own_callees_only(void) {
    CU_ASSERT(confirms_at((EventSite)SITE(LIBRARY, AT(3, "take"), AT(10, "f")),
                          (EventSite)SITE(AT(4, "T::operator delete"), AT(20, "g"))));
    CU_ASSERT(!confirms_at((EventSite)SITE(AT(3, "T::T"), AT(10, "f")), (EventSite)SITE(AT(20, "g"))));
    CU_ASSERT(!confirms_at((EventSite)SITE(AT(10, "f")), (EventSite)SITE(AT(4, "T::~T"), AT(20, "g"))));
}

static void another_fault_at_the_same_sites_confirms_nothing(void) {
    EventSite origin = SITE(AT(10, "f")), release = SITE(AT(20, "g"));
    for (size_t i = 0; i < rule_count; i++)
        if (all_rules[i] != &rule_array_mismatch)
            CU_ASSERT(!confirms(all_rules[i], "array-mismatch", origin, release));
}

static void damaged_lines_are_counted(void) {
    g_autoptr(Arena) arena = arena_new();
    const char *text =
        "{\"event\":\"fault\",\"rule\":\"leak\",\"origin\":{\"stack\":[[16,\"/a\"],[-1,\"/b\"]]}}\n{\"event\":\"fau";
    EventLog log = events_parse(text, strlen(text), arena);
    REQUIRE(log.count == 1 && log.damaged_lines == 1 && log.events->origin.address_count == 1);
    ASSERT_TEXT(log.events->rule, "leak");
    ASSERT_TEXT(log.events->origin.addresses->module, "/a");
}

UNIT_TESTS(TEST(both_sites_must_match), TEST(a_site_is_seen_through_its_own_callees_only),
           TEST(another_fault_at_the_same_sites_confirms_nothing), TEST(damaged_lines_are_counted));
