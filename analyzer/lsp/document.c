/* The text is shared, never changed in place: a report keeps the version that it was made from. */
#include "lsp/document.h"

#include "lsp/connection.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Resolves the links in as much of the path as exists. */
static char *resolve_links(const char *path) {
    for (size_t length = strlen(path); length > 0; length--) {
        if (path[length] != '/' && path[length] != '\0')
            continue;
        g_autofree char *head = g_strndup(path, length);
        g_autofree char *real_head = realpath(head, NULL);
        if (real_head)
            return g_build_filename(real_head, path + length, NULL);
    }
    return g_strdup(path);
}

Document *document_new(const char *uri, const char *text) {
    g_autofree char *path = g_filename_from_uri(uri, NULL, NULL);
    if (!path || strlen(path) >= PATH_MAX)
        return NULL;
    Document *document = g_new0(Document, 1);
    document->uri = g_strdup(uri);
    document->path = resolve_links(path);
    document->text = g_ref_string_new(text);
    return document;
}

void document_free(Document *document) {
    g_free(document->uri);
    g_free(document->path);
    g_free(document->project);
    g_ref_string_release(document->text);
    g_free(document);
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    text += *text == '\r';
    return text + (*text == '\n');
}

static int units_of_byte(unsigned char byte, Encoding encoding) {
    if (encoding == ENCODING_UTF8)
        return 1;
    bool is_continuation = (byte & 0xC0U) == 0x80U;
    bool starts_surrogate_pair = byte >= 0xF0U;
    return is_continuation ? 0 : 1 + starts_surrogate_pair;
}

/* A position past the end of its line, or of the text, means that end. NULL if it is malformed. */
static const char *find_position(const char *text, const cJSON *position, Encoding encoding) {
    int line = 0;
    int character = 0;
    if (!message_int(position, "line", &line) || !message_int(position, "character", &character))
        return NULL;
    for (; line > 0 && *text; line--)
        text = next_line(text);
    for (const char *end = text + strcspn(text, "\r\n"); text < end; text++) {
        int units = units_of_byte((unsigned char)*text, encoding);
        if (units > 0 && units > character)
            break;
        character -= units;
    }
    return text;
}

bool document_change(Document *document, const cJSON *change, Encoding encoding) {
    const char *inserted = message_string(change, "text");
    const cJSON *range = message_get(change, "range");
    const char *start = document->text;
    const char *end = start + strlen(start);
    if (cJSON_IsObject(range)) {
        start = find_position(document->text, message_get(range, "start"), encoding);
        end = find_position(document->text, message_get(range, "end"), encoding);
    }
    if (!inserted || !start || !end || end < start)
        return false;
    g_autofree char *text = g_strdup_printf("%.*s%s%s", (int)(start - document->text), document->text, inserted, end);
    g_ref_string_release(document->text);
    document->text = g_ref_string_new(text);
    document->is_modified = true;
    document->is_published = false;
    return true;
}
