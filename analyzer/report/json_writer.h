/* Helpers for the formats that are JSON. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

/* Adds nothing for NULL. Bytes that are not UTF-8 become U+FFFD. */
void json_add_text(cJSON *object, const char *key, const char *text);
/* Adds nothing for 0, which stands for "unknown". */
void json_add_known(cJSON *object, const char *key, gint64 number);
/* Appends a new object to an array. */
cJSON *json_append_object(cJSON *array);
/* Appends the document and a newline. */
void json_print_and_delete(GString *out, cJSON *document, bool indent);
