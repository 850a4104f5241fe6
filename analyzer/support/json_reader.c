/* cJSON keeps no positions, so a mistake's is found afterwards: nodes and keys stand in the tree in the same order as
 * their tokens in the text. */
#include "support/json_reader.h"

#include "support/text.h"

#include <errno.h>
#include <string.h>

static void fail_at(JsonReader *reader, size_t offset, const char *message) {
    unsigned line = reader->first_line;
    unsigned column = 1;
    for (size_t i = text_mark_length(reader->text, reader->length); i < offset; i++) {
        line += reader->text[i] == '\n';
        column = reader->text[i] == '\n' ? 1 : column + 1;
    }
    g_set_error(&reader->error, g_quark_from_static_string("json-reader"), 0, "%s:%u:%u: %s", reader->name, line,
                column, message);
}

/* Adds the keys and values that precede `wanted` to `count`. cJSON limits the depth. */
static bool count_tokens_before(const cJSON *node, const cJSON *wanted, size_t *count) {
    if (node == wanted)
        return true;
    *count += node->string ? 2 : 1;
    JSON_FOR_EACH(child, node) {
        if (count_tokens_before(child, wanted, count))
            return true;
    }
    return false;
}

static bool is_separator(char byte) {
    return (unsigned char)byte <= ' ' || strchr(",:]}", byte);
}

static size_t skip_token(const JsonReader *reader, size_t offset) {
    const char *text = reader->text;
    char first = text[offset++];
    if (first == '"') {
        while (offset < reader->length && text[offset] != '"')
            offset += text[offset] == '\\' ? 2 : 1;
        return offset + 1;
    }
    while (first != '{' && first != '[' && offset < reader->length && !is_separator(text[offset]))
        offset++;
    return offset;
}

static size_t offset_of(const JsonReader *reader, const cJSON *node) {
    size_t tokens = 0;
    count_tokens_before(reader->root, node, &tokens);
    size_t offset = text_mark_length(reader->text, reader->length);
    while (offset < reader->length) {
        if (is_separator(reader->text[offset]))
            offset++;
        else if (tokens-- == 0)
            return offset;
        else
            offset = skip_token(reader, offset);
    }
    return reader->length;
}

/* cJSON stops at the offending byte or just after it. */
static const char *explain_syntax_error(const char *text, size_t length, size_t offset) {
    if (length == 0)
        return "the file is empty";
    for (size_t i = offset ? offset - 1 : 0; i <= offset && i < length; i++) {
        size_t before = i;
        while (before > 0 && g_ascii_isspace(text[before - 1]))
            before--;
        if (text[i] == '/' || text[i] == '#')
            return "invalid JSON: it allows no comments";
        if ((text[i] == '}' || text[i] == ']') && before > 0 && text[before - 1] == ',')
            return "invalid JSON: it allows no comma after the last item";
        if (i + strlen("<<<<<<<") <= length && memcmp(text + i, "<<<<<<<", strlen("<<<<<<<")) == 0)
            return "a merge conflict has not been resolved";
    }
    return "invalid JSON; look for a missing or stray quote, comma or bracket";
}

JsonReader json_reader_open_bytes(const char *name, unsigned first_line, const char *text, size_t length) {
    JsonReader reader = {.name = name, .text = text, .length = length, .first_line = first_line};
    const char *end = NULL;
    errno = 0;
    reader.root = cJSON_ParseWithLengthOpts(text, length, &end, false);
    bool lacks_memory = !reader.root && errno == ENOMEM;
    size_t offset = (size_t)(end - text);
    while (reader.root && offset < length && g_ascii_isspace(text[offset]))
        offset++;
    if (!reader.root || offset < length) {
        g_clear_pointer(&reader.root, cJSON_Delete);
        fail_at(&reader, offset, lacks_memory ? "memory ran out here" : explain_syntax_error(text, length, offset));
    }
    return reader;
}

JsonReader json_reader_open(const char *name, unsigned first_line, const char *text, size_t length) {
    const char *end = NULL;
    if (g_utf8_validate_len(text, length, &end))
        return json_reader_open_bytes(name, first_line, text, length);
    JsonReader reader = {.name = name, .text = text, .length = length, .first_line = first_line};
    fail_at(&reader, (size_t)(end - text), "this is not UTF-8 text; save the file as UTF-8");
    return reader;
}

bool json_reader_close(JsonReader *reader, GError **error) {
    g_clear_pointer(&reader->root, cJSON_Delete);
    if (!reader->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&reader->error));
    return false;
}

void json_fail(JsonReader *reader, const cJSON *node, const char *format, ...) {
    if (reader->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail_at(reader, offset_of(reader, node), message);
}

void json_fail_unknown(JsonReader *reader, const cJSON *node, const char *what, const char *name,
                       const char *const *valid) {
    if (!reader->error)
        json_fail(reader, node, "unknown %s \"%s\"; did you mean \"%s\"?", what, name, text_nearest(name, valid));
}

static bool expect(JsonReader *reader, const cJSON *node, bool is_right, const char *kind) {
    if (!node || is_right)
        return node != NULL;
    if (node->string)
        json_fail(reader, node, "\"%s\" must be %s", node->string, kind);
    else
        json_fail(reader, node, "expected %s", kind);
    return false;
}

const cJSON *json_read_object(JsonReader *reader, const cJSON *node, const char *const *keys) {
    if (!expect(reader, node, cJSON_IsObject(node), "an object"))
        return NULL;
    g_autoptr(GHashTable) seen = keys ? NULL : g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *member = node->child; member && !reader->error; member = member->next) {
        if (keys && !g_strv_contains(keys, member->string))
            json_fail_unknown(reader, member, "key", member->string, keys);
        else if (keys ? json_member(node, member->string) != member : !g_hash_table_add(seen, member->string))
            json_fail(reader, member, "\"%s\" appears twice; keep one", member->string);
    }
    return reader->error ? NULL : node;
}

const cJSON *json_read_array(JsonReader *reader, const cJSON *node) {
    return expect(reader, node, cJSON_IsArray(node), "a list in [brackets]") ? node : NULL;
}

const char *json_read_string(JsonReader *reader, const cJSON *node) {
    const char *text = cJSON_GetStringValue(node);
    return expect(reader, node, text && *text, "a string that is not empty") ? text : NULL;
}

bool json_read_bool(JsonReader *reader, const cJSON *node, bool absent) {
    return expect(reader, node, cJSON_IsBool(node), "true or false") ? cJSON_IsTrue(node) : absent;
}

int json_read_positive(JsonReader *reader, const cJSON *node) {
    bool is_right = cJSON_IsNumber(node) && node->valueint > 0 && node->valuedouble == node->valueint;
    return expect(reader, node, is_right, "a whole number from 1 up") ? node->valueint : 0;
}

int json_read_choice(JsonReader *reader, const cJSON *node, const char *what, const char *const *choices) {
    const char *text = cJSON_GetStringValue(node);
    for (int i = 0; text && choices[i]; i++)
        if (strcmp(choices[i], text) == 0)
            return i;
    if (text) {
        json_fail_unknown(reader, node, what, text, choices);
    } else if (node) {
        g_autofree char *list = g_strjoinv("\", \"", (char **)choices);
        g_autofree char *kind = g_strdup_printf("one of \"%s\"", list);
        expect(reader, node, false, kind);
    }
    return -1;
}

void json_read_version(JsonReader *reader, const cJSON *node, int known) {
    int version = json_read_positive(reader, node);
    if (version > known)
        json_fail(reader, node, "format version %d needs a later allocmatch; this one reads up to %d", version, known);
}
