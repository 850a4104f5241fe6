/* The table of known functions and classes, and the reader of its format (docs/configuration.md). */
#include "project/family_table.h"

#include "support/arena.h"

#include <string.h>

static const struct {
    const char *name, *text;
} built_in_files[] = {
#include "built_in_families.inc"
};

struct FamilyTable {
    Arena *arena;
    GHashTable *families, *functions, *owners, *self_owned; /* by name */
};

typedef struct {
    FamilyTable *table;
    JsonReader *json;
    bool is_users;
} Reader;

/* ---- Looking up ---- */

const Family *families_find_family(const FamilyTable *table, const char *name) {
    return g_hash_table_lookup(table->families, name);
}

const KnownFunction *families_find_function(const FamilyTable *table, const char *name) {
    /* These have nothing to do with the C functions of the same name. */
    static const char *const homonyms[] = {"std::bind", "std::getline", "std::remove", NULL};
    const KnownFunction *function = g_hash_table_lookup(table->functions, name);
    if (function || !g_str_has_prefix(name, "std::") || g_strv_contains(homonyms, name))
        return function;
    return g_hash_table_lookup(table->functions, name + strlen("std::"));
}

const KnownOwner *families_find_owner(const FamilyTable *table, const char *name) {
    return g_hash_table_lookup(table->owners, name);
}

bool families_is_self_owned(const FamilyTable *table, const char *class_name) {
    return g_hash_table_contains(table->self_owned, class_name);
}

/* ---- Functions ---- */

/* A name that the IR could never hold would be ignored in silence, so it is refused. */
static char *keep_name(Reader *reader, const cJSON *node, const char *name) {
    name += strspn(name, ":");
    if (!*name || (strpbrk(name, "(<*&., ") && !strstr(name, "operator")))
        json_fail(reader->json, node, "write \"%s\" as a qualified name alone, without parameters or <arguments>",
                  name);
    return arena_strdup(reader->table->arena, name);
}

/* Users count arguments from 1, as compilers' attributes do. */
static int read_argument(Reader *reader, const cJSON *object, const char *key, int absent) {
    int position = json_read_positive(reader->json, json_member(object, key));
    return position ? position - 1 : absent;
}

static bool read_flag(Reader *reader, const cJSON *object, const char *key, bool absent) {
    return json_read_bool(reader->json, json_member(object, key), absent);
}

/* Reads a bare name, or an object with "name" and other `keys`, which it gives as `details`. */
static KnownFunction *add_function(Reader *reader, const cJSON *node, const char *const *keys, const cJSON **details) {
    *details = cJSON_IsObject(node) ? json_read_object(reader->json, node, keys) : NULL;
    const char *name = json_read_string(reader->json, *details ? json_member(node, "name") : node);
    if (!name)
        json_fail(reader->json, node, "this function needs a \"name\"");

    char *kept_name = keep_name(reader, node, name ? name : "");
    const KnownFunction *earlier = g_hash_table_lookup(reader->table->functions, kept_name);
    if (earlier && earlier->is_users == reader->is_users)
        json_fail(reader->json, node, "\"%s\" is already listed; a function has one role", kept_name);

    KnownFunction *function = ARENA_NEW(reader->table->arena, KnownFunction, 1);
    function->name = kept_name;
    function->is_users = reader->is_users;
    function->allocates = function->only_if_null = function->size = function->count = ARGUMENT_NONE;
    function->alignment = function->releases = function->returns_argument = function->points_into = ARGUMENT_NONE;
    g_hash_table_insert(reader->table->functions, kept_name, function);
    return function;
}

static void read_plain_functions(Reader *reader, const cJSON *node) {
    static const char *const lists[] = {"keep_nothing", "pure", NULL};
    static const char *const keys[] = {"name", "returns", "points_into", NULL};
    JSON_FOR_EACH(list, json_read_object(reader->json, node, lists)) {
        JSON_FOR_EACH(item, json_read_array(reader->json, list)) {
            const cJSON *details = NULL;
            KnownFunction *function = add_function(reader, item, keys, &details);
            function->keeps_nothing = true;
            function->is_pure = strcmp(list->string, "pure") == 0;
            function->returns_argument = read_argument(reader, details, "returns", ARGUMENT_NONE);
            function->points_into = read_argument(reader, details, "points_into", ARGUMENT_NONE);
        }
    }
}

/* ---- Families ---- */

#define COMMON_KEYS "name", "keeps_nothing"
#define ALLOCATION_KEYS "out", "fails", "only_if_null", "size", "count", "alignment", "zeroes"
#define RELEASE_KEYS "pointer", "by_address"

static const struct Role {
    const char *list;
    const char *const *keys;
    bool allocates, releases;
} roles[] = {
    {"allocate", (const char *const[]){COMMON_KEYS, ALLOCATION_KEYS, NULL}, true, false},
    {"reallocate", (const char *const[]){COMMON_KEYS, ALLOCATION_KEYS, RELEASE_KEYS, "always_releases", NULL}, true,
     true},
    {"release", (const char *const[]){COMMON_KEYS, RELEASE_KEYS, "more_arguments", NULL}, false, true},
};

static void read_allocation(Reader *reader, const cJSON *details, KnownFunction *function) {
    static const char *const failures[] = {"nonzero", "negative", "never", NULL};
    function->allocates = read_argument(reader, details, "out", ARGUMENT_RESULT);
    function->failure =
        FAILURE_NONZERO + json_read_choice(reader->json, json_member(details, "fails"), "result", failures);
    function->only_if_null = read_argument(reader, details, "only_if_null", ARGUMENT_NONE);
    function->size = read_argument(reader, details, "size", ARGUMENT_NONE);
    function->count = read_argument(reader, details, "count", ARGUMENT_NONE);
    function->alignment = read_argument(reader, details, "alignment", ARGUMENT_NONE);
    function->zeroes = read_flag(reader, details, "zeroes", false);
}

static void read_release(Reader *reader, const cJSON *details, KnownFunction *function) {
    function->releases = read_argument(reader, details, "pointer", 0);
    function->releases_address = read_flag(reader, details, "by_address", false);
    function->always_releases = read_flag(reader, details, "always_releases", false);
}

static void read_role(Reader *reader, const cJSON *node, const struct Role *role, Family *family) {
    bool keeps_nothing = read_flag(reader, node, "keeps_nothing", false);
    JSON_FOR_EACH(item, json_read_array(reader->json, json_member(node, role->list))) {
        const cJSON *details = NULL;
        KnownFunction *function = add_function(reader, item, role->keys, &details);
        function->family = family;
        function->keeps_nothing = read_flag(reader, details, "keeps_nothing", keeps_nothing);
        if (role->allocates)
            read_allocation(reader, details, function);
        if (role->releases)
            read_release(reader, details, function);
        bool takes_more = read_flag(reader, details, "more_arguments", function->releases > 0);
        if (!role->allocates && !family->release) {
            family->release = function->name;
            family->release_takes_more = takes_more || function->releases_address;
        }
    }
}

static void read_family(Reader *reader, const cJSON *node) {
    static const char *const keys[] = {"allocate",      "reallocate",      "release",
                                       "keeps_nothing", "mixes_with",      "handle",
                                       "never_leaks",   "partial_release", NULL};
    if (!json_read_object(reader->json, node, keys))
        return;
    Family *family = g_hash_table_lookup(reader->table->families, node->string);
    if (!family) {
        char *name = arena_strdup(reader->table->arena, node->string);
        family = ARENA_NEW(reader->table->arena, Family, 1);
        family->name = name;
        g_hash_table_insert(reader->table->families, name, family);
    }
    family->is_handle = read_flag(reader, node, "handle", family->is_handle);
    family->may_be_adopted = read_flag(reader, node, "never_leaks", family->may_be_adopted);
    family->allows_partial_release = read_flag(reader, node, "partial_release", family->allows_partial_release);
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        read_role(reader, node, &roles[i], family);
    if (!family->release && !json_member(node, "mixes_with"))
        json_fail(reader->json, node, "the family \"%s\" needs a \"release\" list, or \"mixes_with\"", family->name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* `names` is consumed. Sorting keeps the suggestion from depending on a hash table's order. */
static void fail_unknown(Reader *reader, const cJSON *node, const char *what, GPtrArray *names) {
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    json_fail_unknown(reader->json, node, what, node->valuestring, (const char *const *)names->pdata);
    g_ptr_array_unref(names);
}

static void add_family_name(void *name, G_GNUC_UNUSED void *family, void *names) {
    g_ptr_array_add(names, name);
}

static Family *group_head(Family *family) {
    while (family->mixes_with)
        family = (Family *)family->mixes_with;
    return family;
}

static void read_mixing(Reader *reader, const cJSON *node) {
    const cJSON *other_node = json_member(node, "mixes_with");
    const char *other_name = json_read_string(reader->json, other_node);
    if (!other_name || reader->json->error)
        return;
    Family *family = g_hash_table_lookup(reader->table->families, node->string);
    Family *other = g_hash_table_lookup(reader->table->families, other_name);
    if (!other) {
        GPtrArray *names = g_ptr_array_new();
        g_hash_table_foreach(reader->table->families, add_family_name, names);
        fail_unknown(reader, other_node, "family", names);
        return;
    }
    if (!family->release) {
        family->release = other->release;
        family->release_takes_more = other->release_takes_more;
    }
    if (!family->release)
        json_fail(reader->json, other_node, "name a family that has a \"release\" list");
    if (group_head(family) != group_head(other))
        group_head(family)->mixes_with = group_head(other);
}

static void point_at_group_head(G_GNUC_UNUSED void *name, void *value, G_GNUC_UNUSED void *data) {
    Family *family = value;
    if (family->mixes_with)
        family->mixes_with = group_head(family);
}

static void read_families(Reader *reader, const cJSON *node) {
    const cJSON *families = json_read_object(reader->json, node, NULL);
    JSON_FOR_EACH(family, families) {
        read_family(reader, family);
    }
    JSON_FOR_EACH(family, families) {
        read_mixing(reader, family);
    }
    g_hash_table_foreach(reader->table->families, point_at_group_head, NULL);
}

/* ---- Classes ---- */

static bool only_releases(const KnownFunction *function) {
    return function && function->releases != ARGUMENT_NONE && function->allocates == ARGUMENT_NONE;
}

static void add_release_name(void *name, void *function, void *names) {
    if (only_releases(function))
        g_ptr_array_add(names, name);
}

static void read_owner_release(Reader *reader, const cJSON *node, KnownOwner *owner) {
    static const char *const keywords[] = {
        [OWNER_DELETE] = "delete", [OWNER_DELETE_ARRAY] = "delete[]", [OWNER_NOTHING] = "nothing"};
    const char *name = json_read_string(reader->json, node);
    if (!name || reader->json->error)
        return;
    for (owner->release = 0; owner->release < G_N_ELEMENTS(keywords); owner->release++)
        if (g_strcmp0(name, keywords[owner->release]) == 0)
            return;

    const KnownFunction *function = families_find_function(reader->table, name);
    if (only_releases(function)) {
        owner->release = OWNER_FUNCTION;
        owner->function = function->name;
        return;
    }
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (keywords[i])
            g_ptr_array_add(names, (char *)keywords[i]);
    g_hash_table_foreach(reader->table->functions, add_release_name, names);
    fail_unknown(reader, node, "release", names);
}

/* Each class has its release alone, or an object with more. */
static void read_owners(Reader *reader, const cJSON *node, bool are_deleters) {
    static const char *const keys[] = {"release", "shared", "copy_moves", "deleter_argument", NULL};
    JSON_FOR_EACH(item, json_read_object(reader->json, node, NULL)) {
        const cJSON *details =
            cJSON_IsObject(item) && !are_deleters ? json_read_object(reader->json, item, keys) : NULL;
        const cJSON *release = details ? json_member(details, "release") : item;
        if (!release)
            json_fail(reader->json, item, "the owner \"%s\" needs a \"release\"", item->string);

        char *name = keep_name(reader, item, item->string);
        KnownOwner *owner = ARENA_NEW(reader->table->arena, KnownOwner, 1);
        owner->name = name;
        owner->is_deleter = are_deleters;
        owner->is_shared = read_flag(reader, details, "shared", false);
        owner->copy_moves = read_flag(reader, details, "copy_moves", false);
        owner->deleter_argument = read_argument(reader, details, "deleter_argument", ARGUMENT_NONE);
        read_owner_release(reader, release, owner);
        g_hash_table_insert(reader->table->owners, name, owner);
    }
}

static void read_self_owned(Reader *reader, const cJSON *node) {
    JSON_FOR_EACH(item, json_read_array(reader->json, node)) {
        const char *name = json_read_string(reader->json, item);
        if (name)
            g_hash_table_add(reader->table->self_owned, keep_name(reader, item, name));
    }
}

/* ---- The table ---- */

static void read_document(Reader *reader, const cJSON *document) {
    read_families(reader, json_member(document, "families"));
    read_plain_functions(reader, json_member(document, "functions"));
    read_owners(reader, json_member(document, "owners"), false);
    read_owners(reader, json_member(document, "deleters"), true);
    read_self_owned(reader, json_member(document, "self_owned"));
}

void family_table_read(FamilyTable *table, JsonReader *reader, const cJSON *document) {
    read_document(&(Reader){.table = table, .json = reader, .is_users = true}, document);
}

FamilyTable *family_table_new(void) {
    static const char *const keys[] = {FAMILY_TABLE_KEYS, NULL};
    FamilyTable *table = g_new(FamilyTable, 1);
    table->arena = arena_new();
    table->families = g_hash_table_new(g_str_hash, g_str_equal);
    table->functions = g_hash_table_new(g_str_hash, g_str_equal);
    table->owners = g_hash_table_new(g_str_hash, g_str_equal);
    table->self_owned = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(built_in_files); i++) {
        const char *text = built_in_files[i].text;
        JsonReader json = json_reader_open(built_in_files[i].name, 1, text, strlen(text));
        read_document(&(Reader){.table = table, .json = &json}, json_read_object(&json, json.root, keys));
        g_autoptr(GError) error = NULL;
        if (!json_reader_close(&json, &error))
            g_error("%s", error->message);
    }
    return table;
}

void family_table_free(FamilyTable *table) {
    g_hash_table_unref(table->families);
    g_hash_table_unref(table->functions);
    g_hash_table_unref(table->owners);
    g_hash_table_unref(table->self_owned);
    arena_free(table->arena);
    g_free(table);
}
