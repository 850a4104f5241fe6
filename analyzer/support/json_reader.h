/* Reads JSON that people write. The first mistake is kept with its line and column, and later calls do no harm, so a
 * caller reads straight through and checks once at the end. An absent (NULL) node is never a mistake. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name, *text;
    size_t length;
    unsigned first_line;
    cJSON *root; /* NULL after a syntax error */
    GError *error;
} JsonReader;

/* `text` starts on line `first_line` of the file `name`. */
JsonReader json_reader_open(const char *name, unsigned first_line, const char *text, size_t length);
/* The same, but strings may hold any bytes, as build systems copy them from file names. */
JsonReader json_reader_open_bytes(const char *name, unsigned first_line, const char *text, size_t length);
/* Frees the nodes. False, with the first mistake, if there was one. */
bool json_reader_close(JsonReader *reader, GError **error);

/* Records a mistake at a node, or at its key if it has one. */
void json_fail(JsonReader *reader, const cJSON *node, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Records that `name` is no valid `what`, and suggests the nearest of a NULL-terminated list. */
void json_fail_unknown(JsonReader *reader, const cJSON *node, const char *what, const char *name,
                       const char *const *valid);

/* The node if it is an object with no key twice and, unless `keys` is NULL, none but those; else NULL. */
const cJSON *json_read_object(JsonReader *reader, const cJSON *node, const char *const *keys);
const cJSON *json_read_array(JsonReader *reader, const cJSON *node);
/* NULL unless the node is a string that is not empty. */
const char *json_read_string(JsonReader *reader, const cJSON *node);
bool json_read_bool(JsonReader *reader, const cJSON *node, bool absent);
/* A whole number from 1 up; 0 if absent. */
int json_read_positive(JsonReader *reader, const cJSON *node);
/* The index of a string in a NULL-terminated list, or -1. */
int json_read_choice(JsonReader *reader, const cJSON *node, const char *what, const char *const *choices);
/* Refuses a format version that is later than `known`. */
void json_read_version(JsonReader *reader, const cJSON *node, int known);

static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Unlike cJSON_ArrayForEach, declares its variable and evaluates `parent` once. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `node` is a declarator
#define JSON_FOR_EACH(node, parent) for (const cJSON *node = json_first_child(parent); (node); (node) = (node)->next)

static inline const cJSON *json_first_child(const cJSON *parent) {
    return parent ? parent->child : NULL;
}
