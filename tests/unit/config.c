/* .allocmatch.json: what it changes, and what each mistake says. */
#include "project/config.h"
#include "support/unit.h"

#include <string.h>

static Config *parse(const char *text) {
    Config *config = config_parse("c.json", text, strlen(text), NULL);
    REQUIRE(config);
    return config;
}

static void assert_mistake(const char *text, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_parse("c.json", text, strlen(text), &error);
    ASSERT_CONTAINS(error ? error->message : text, expected);
    CU_ASSERT_PTR_NULL(config);
}

static void mistakes_name_their_position_and_the_nearest_name(void) {
    assert_mistake("{\n  \"rules\": {\"leak\": \"off\",\n    \"aray-mismatch\": \"off\"}}",
                   "c.json:3:5: unknown rule \"aray-mismatch\"; did you mean \"array-mismatch\"?");
    assert_mistake("{\"flags\": [\"-D\\\"]\"], \"exclud\": []}",
                   "1:22: unknown key \"exclud\"; did you mean \"exclude\"?");
    assert_mistake("{\"rules\": {\"leak\": \"warn\"}}", "1:12: unknown level \"warn\"; did you mean \"warning\"?");
    assert_mistake("{\"families\": {\"p\": {\"mixes_with\": \"maloc\"}}}", "did you mean \"malloc\"?");
    assert_mistake("{\"owners\": {\"Ptr\": \"delete []\"}}", "did you mean \"delete[]\"?");
    assert_mistake("{\"owners\": {\"Ptr\": \"g_fre\"}}", "did you mean \"g_free\"?");
    assert_mistake("\xef\xbb\xbf{\r\n\"flags\": [\"a\", 1]}", "2:16: expected a string");
}

static void wrong_shapes_are_refused(void) {
    assert_mistake("", "1:1: the file is empty");
    assert_mistake("[]", "1:1: expected an object");
    assert_mistake("{} {}", "1:4: invalid JSON");
    assert_mistake("{\n// why\n}", "allows no comments");
    assert_mistake("{\"flags\": [],\n}", "no comma after the last item");
    assert_mistake("{\"flags\": [\"a\", ]}", "no comma after the last item");
    assert_mistake("\xff\xfe{", "1:1: this is not UTF-8");
    assert_mistake("{\"exclude\": \"x\"}", "\"exclude\" must be a list");
    assert_mistake("{\"exclude\": [\"!x\"]}", "cannot be negated");
    assert_mistake("{\"flags\": [], \"flags\": []}", "1:15: \"flags\" appears twice");
    assert_mistake("{\"rules\": {\"leak\": false}}", "must be one of \"on\", \"off\"");
    assert_mistake("{\"new\": 1, \"version\": 2}", "needs a later allocmatch");
    assert_mistake("{\"families\": {\"p\": {\"allocate\": [\"get\"]}}}", "needs a \"release\" list");
    assert_mistake("{\"families\": {\"p\": {\"release\": [\"put\", \"put\"]}}}", "1:40: \"put\" is already listed");
    assert_mistake("{\"families\": {\"p\": {\"release\": [\"put()\"]}}}", "without parameters");
    assert_mistake("{\"families\": {\"p\": {\"release\": [{\"name\": \"put\", \"pointer\": 0}]}}}", "from 1 up");
}

static void patterns_follow_gitignore(void) {
    g_autoptr(Config) config =
        parse("{\"exclude\": [\"vendor/\", \"*.pb.cc\", \"./src/*.c\", \"lib/**/gen\", \"/opt/sdk\", \"/top\"]}");
    static const char *const excluded[] = {"vendor/a.c",  "x/vendor/y/a.c",  "x/m.pb.cc",    "src/a.c",
                                           "lib/gen/a.c", "lib/a/b/gen/a.c", "/opt/sdk/a.h", "top/a.c"};
    static const char *const kept[] = {"vendors/a.c", "src/x/a.c", "x/src/a.c", "lib/a.c", "/vendor/a.c", "x/top/a.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(excluded); i++)
        ASSERT_TEXT(config_excludes(config, excluded[i]) ? "excluded" : excluded[i], "excluded");
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        ASSERT_TEXT(config_excludes(config, kept[i]) ? kept[i] : "kept", "kept");
}

static void rules_are_switched_and_graded(void) {
    g_autoptr(Config) config =
        parse("{\"rules\": {\"leak\": \"off\", \"double-free\": \"warning\", \"offset-free\": \"on\"}}");
    Finding finding = {.rule = &rule_offset_free, .severity = SEVERITY_ERROR, .location.path = "a.c"};
    CU_ASSERT(config_apply(config, &finding) && finding.severity == SEVERITY_ERROR);
    finding.rule = &rule_double_free;
    CU_ASSERT(config_apply(config, &finding) && finding.severity == SEVERITY_WARNING);
    finding.rule = &rule_leak;
    CU_ASSERT_FALSE(config_apply(config, &finding));
}

static void a_finding_needs_one_end_in_the_users_code(void) {
    g_autoptr(Config) config = parse("{\"exclude\": [\"vendor\"]}");
    Finding finding = {.rule = &rule_array_mismatch, .location.path = "vendor/a.c", .origin.location.path = "b.c"};
    CU_ASSERT(config_apply(config, &finding));
    finding.origin.location.is_system = true;
    CU_ASSERT_FALSE(config_apply(config, &finding));
}

static void flags_and_hash_follow_the_file(void) {
    g_autoptr(Config) plain = parse("{}");
    g_autoptr(Config) config = parse("{\"flags\": [\"-DX\"]}");
    CU_ASSERT_PTR_NULL(config_flags(plain)[0]);
    ASSERT_TEXT(config_flags(config)[0], "-DX");
    CU_ASSERT_NOT_EQUAL(config_hash(plain), config_hash(config));
}

static const KnownFunction *function(const Config *config, const char *name) {
    const KnownFunction *known = families_find_function(config_families(config), name);
    REQUIRE(known);
    return known;
}

static bool mix(const Config *config, const char *a, const char *b) {
    return families_mix(function(config, a)->family, function(config, b)->family);
}

static void the_built_in_table_minds_its_traps(void) {
    g_autoptr(Config) config = parse("{}");
    CU_ASSERT(mix(config, "g_strsplit", "free") && mix(config, "cJSON_Print", "g_free"));
    CU_ASSERT(!mix(config, "popen", "fclose") && !mix(config, "curl_getenv", "free"));
    CU_ASSERT(!mix(config, "sqlite3_get_table", "sqlite3_free") && !mix(config, "PyMem_Malloc", "PyObject_Free"));
    CU_ASSERT_EQUAL(function(config, "g_slice_free1")->releases, 1);
    CU_ASSERT_EQUAL(function(config, "HeapFree")->releases, 2);
    CU_ASSERT_EQUAL(function(config, "realpath")->only_if_null, 1);
    CU_ASSERT_EQUAL(function(config, "scandir")->allocates, 1);
    CU_ASSERT_EQUAL(function(config, "posix_memalign")->failure, FAILURE_NONZERO);
    CU_ASSERT(function(config, "av_freep")->releases_address && function(config, "g_realloc")->always_releases);
    CU_ASSERT(function(config, "mmap")->family->release_takes_more && !function(config, "fmemopen")->keeps_nothing);
    CU_ASSERT(function(config, "std::strlen")->is_pure && function(config, "strcpy")->returns_argument == 0);
    static const char *const unknown[] = {"std::getline", "std::bind", "putenv", "setvbuf", "strtok", "pthread_create"};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++)
        CU_ASSERT_PTR_NULL(families_find_function(config_families(config), unknown[i]));
    CU_ASSERT(families_is_self_owned(config_families(config), "QObject"));
}

static void users_add_to_the_table_and_override_it(void) {
    g_autoptr(Config) config = parse("{\"families\": {\"malloc\": {\"allocate\": [\"::xstrdup\"]},"
                                     "\"libxml2\": {\"mixes_with\": \"glib\"},"
                                     "\"pool\": {\"allocate\": [\"g_malloc\"],"
                                     "\"release\": [{\"name\": \"put\", \"pointer\": 2}]}},"
                                     "\"owners\": {\"my::Ptr\": {\"release\": \"put\", \"shared\": true}}}");
    CU_ASSERT(mix(config, "xstrdup", "free") && mix(config, "xmlFree", "free") && mix(config, "g_malloc", "put"));
    CU_ASSERT(function(config, "xstrdup")->is_users && !function(config, "xstrdup")->keeps_nothing);
    CU_ASSERT(function(config, "put")->releases == 1 && function(config, "put")->family->release_takes_more);
    const KnownOwner *owner = families_find_owner(config_families(config), "my::Ptr");
    REQUIRE(owner);
    CU_ASSERT(owner->release == OWNER_FUNCTION && owner->is_shared && owner->deleter_argument == ARGUMENT_NONE);
    ASSERT_TEXT(owner->function, "put");
}

UNIT_TESTS(TEST(mistakes_name_their_position_and_the_nearest_name), TEST(wrong_shapes_are_refused),
           TEST(patterns_follow_gitignore), TEST(rules_are_switched_and_graded),
           TEST(a_finding_needs_one_end_in_the_users_code), TEST(flags_and_hash_follow_the_file),
           TEST(the_built_in_table_minds_its_traps), TEST(users_add_to_the_table_and_override_it));
