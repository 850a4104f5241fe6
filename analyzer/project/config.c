/* Reads .allocmatch.json (docs/configuration.md) and applies it to findings. */
#include "project/config.h"

#include "project/family_table.h"
#include "support/text.h"

#include <fnmatch.h>
#include <string.h>
#include <xxhash.h>

enum { CONFIG_VERSION = 1 };

typedef enum { LEVEL_DEFAULT, LEVEL_OFF, LEVEL_WARNING, LEVEL_ERROR } Level;

/* A pattern of "exclude", as the names between its slashes. */
typedef struct {
    char **names;
    bool starts_with_slash;
} Pattern;

struct Config {
    FamilyTable *families;
    GHashTable *levels;  /* Rule -> Level */
    GPtrArray *excluded; /* of Pattern */
    GPtrArray *flags;
    uint64_t hash;
};

/* ---- Excluded paths ---- */

static char **split_path(const char *path) {
    char **names = g_strsplit(path, "/", -1);
    char **kept = names;
    for (char **name = names; *name; name++) {
        if (**name && strcmp(*name, ".") != 0)
            *kept++ = *name;
        else
            g_free(*name);
    }
    *kept = NULL;
    return names;
}

/* As in .gitignore, a pattern with no slash before its end matches at any depth. */
static Pattern *pattern_new(const char *text) {
    const char *slash = strchr(text, '/');
    g_autofree char *anchored = g_strconcat(slash && slash[1] ? "" : "**/", text, NULL);
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){.names = split_path(anchored), .starts_with_slash = slash == text};
    return pattern;
}

static void pattern_free(void *data) {
    Pattern *pattern = data;
    g_strfreev(pattern->names);
    g_free(pattern);
}

/* Whether the pattern matches the path or a folder above it. Only the latest ** ever needs to take more names. */
static bool names_match(char **pattern, char **path) {
    char **retry_pattern = NULL;
    char **retry_path = NULL;
    while (*pattern && *path) {
        if (strcmp(*pattern, "**") == 0) {
            retry_pattern = ++pattern;
            retry_path = path;
        } else if (fnmatch(*pattern, *path, 0) == 0) {
            pattern++;
            path++;
        } else if (retry_pattern) {
            pattern = retry_pattern;
            path = ++retry_path;
        } else {
            return false;
        }
    }
    return !*pattern;
}

bool config_excludes(const Config *config, const char *path) {
    if (config->excluded->len == 0)
        return false;
    g_auto(GStrv) names = split_path(path);
    for (unsigned i = 0; i < config->excluded->len; i++) {
        const Pattern *pattern = g_ptr_array_index(config->excluded, i);
        if ((pattern->starts_with_slash || !g_path_is_absolute(path)) && names_match(pattern->names, names))
            return true;
    }
    return false;
}

/* ---- Reading ---- */

static void read_rules(Config *config, JsonReader *reader, const cJSON *node) {
    static const char *const levels[] = {"on", "off", "warning", "error", NULL};
    JSON_FOR_EACH(item, json_read_object(reader, node, NULL)) {
        const Rule *rule = rule_find(item->string);
        if (!rule) {
            json_fail(reader, item, "unknown rule \"%s\"; did you mean \"%s\"?", item->string,
                      config_nearest_rule(item->string)->id);
            return;
        }
        int level = json_read_choice(reader, item, "level", levels);
        g_hash_table_insert(config->levels, (Rule *)rule, GINT_TO_POINTER(level));
    }
}

static void read_excluded(Config *config, JsonReader *reader, const cJSON *node) {
    JSON_FOR_EACH(item, json_read_array(reader, node)) {
        const char *text = json_read_string(reader, item);
        if (text && text[0] == '!')
            json_fail(reader, item, "a pattern cannot be negated; list the paths to exclude");
        else if (text)
            g_ptr_array_add(config->excluded, pattern_new(text));
    }
}

static void read_flags(Config *config, JsonReader *reader, const cJSON *node) {
    JSON_FOR_EACH(item, json_read_array(reader, node)) {
        g_ptr_array_add(config->flags, g_strdup(json_read_string(reader, item)));
    }
    g_ptr_array_add(config->flags, NULL);
}

Config *config_parse(const char *name, const char *text, size_t length, GError **error) {
    static const char *const keys[] = {"version", "rules", "exclude", "flags", FAMILY_TABLE_KEYS, NULL};
    g_autoptr(Config) config = g_new(Config, 1);
    *config = (Config){
        .families = family_table_new(),
        .levels = g_hash_table_new(NULL, NULL),
        .excluded = g_ptr_array_new_with_free_func(pattern_free),
        .flags = g_ptr_array_new_with_free_func(g_free),
        .hash = XXH3_64bits(text, length),
    };
    JsonReader reader = json_reader_open(name, 1, text, length);
    json_read_version(&reader, json_member(reader.root, "version"), CONFIG_VERSION);
    const cJSON *document = json_read_object(&reader, reader.root, keys);
    read_rules(config, &reader, json_member(document, "rules"));
    read_excluded(config, &reader, json_member(document, "exclude"));
    read_flags(config, &reader, json_member(document, "flags"));
    family_table_read(config->families, &reader, document);
    return json_reader_close(&reader, error) ? g_steal_pointer(&config) : NULL;
}

Config *config_load(const char *root, GError **error) {
    g_autofree char *path = g_build_filename(root, CONFIG_FILE_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return config_parse(path, "{}", strlen("{}"), error);
    g_autofree char *text = NULL;
    size_t length = 0;
    return g_file_get_contents(path, &text, &length, error) ? config_parse(path, text, length, error) : NULL;
}

void config_free(Config *config) {
    if (!config)
        return;
    family_table_free(config->families);
    g_hash_table_unref(config->levels);
    g_ptr_array_unref(config->excluded);
    g_ptr_array_unref(config->flags);
    g_free(config);
}

/* ---- Using ---- */

const FamilyTable *config_families(const Config *config) {
    return config->families;
}

const char *const *config_flags(const Config *config) {
    return (const char *const *)config->flags->pdata;
}

uint64_t config_hash(const Config *config) {
    return config->hash;
}

const Rule *config_nearest_rule(const char *name) {
    g_autofree const char **ids = g_new0(const char *, rule_count + 1);
    for (size_t i = 0; i < rule_count; i++)
        ids[i] = all_rules[i]->id;
    return rule_find(text_nearest(name, ids));
}

static bool is_users_code(const Config *config, const Location *location) {
    return location->path && !location->is_system && !config_excludes(config, location->path);
}

bool config_apply(const Config *config, Finding *finding) {
    Level level = GPOINTER_TO_INT(g_hash_table_lookup(config->levels, finding->rule));
    if (level == LEVEL_OFF)
        return false;
    if (level != LEVEL_DEFAULT)
        finding->severity = level == LEVEL_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
    return is_users_code(config, &finding->location) || is_users_code(config, &finding->origin.location) ||
           is_users_code(config, &finding->release.location);
}
