/* Helpers for the formats that are JSON. */
#include "report/json_writer.h"

#include <string.h>

void json_add_text(cJSON *object, const char *key, const char *text) {
    if (!text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON_AddStringToObject(object, key, valid);
}

void json_add_known(cJSON *object, const char *key, gint64 number) {
    if (!number)
        return;
    /* cJSON's own numbers are doubles, which it prints slowly and, when large, inexactly. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number);
    cJSON_AddRawToObject(object, key, digits);
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_print_and_delete(GString *out, cJSON *document, bool indent) {
    char *text = indent ? cJSON_Print(document) : cJSON_PrintUnformatted(document);
    cJSON_Delete(document);
    if (!text)
        g_error("out of memory");
    /* A CI runner that logs the report would obey ##[...]. It can stand only in a string, where the escape is equal. */
    const char *rest = text;
    for (const char *found = strstr(rest, "##"); found; found = strstr(rest, "##")) {
        g_string_append(g_string_append_len(out, rest, found - rest), "\\u0023");
        rest = found + 1;
    }
    g_string_append_c(g_string_append(out, rest), '\n');
    cJSON_free(text);
}
