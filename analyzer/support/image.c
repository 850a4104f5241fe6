/* An image is its arrays in depth-first order, then its strings, then the offset of the strings. The reader takes the
 * same walk as the writer, so arrays need no offsets and cannot overlap. */
#include "support/image.h"

#include <stdint.h>
#include <string.h>

enum { ALIGNMENT = sizeof(uint64_t) };

const Layout text_layout = LAYOUT(char *, {LINK_TEXT, 0, 0, NULL});
const Layout u8_layout = FLAT_LAYOUT(uint8_t);
const Layout u32_layout = FLAT_LAYOUT(uint32_t);
const Layout u64_layout = FLAT_LAYOUT(uint64_t);

static size_t padding_after(size_t size) {
    return -size % ALIGNMENT;
}

static void *pointer_at(const char *element, const Link *link) {
    return *(void *const *)(element + link->offset);
}

static size_t count_at(const char *element, const Link *link) {
    if (link->kind == LINK_OPTIONAL)
        return pointer_at(element, link) != NULL;
    return *(const uint32_t *)(element + link->count_offset);
}

typedef struct {
    GString *arrays, *strings;
    GHashTable *string_numbers; /* text -> its offset + 1 */
} Writer;

static uintptr_t write_text(Writer *writer, const char *text) {
    if (!text)
        return 0;
    uintptr_t number = (uintptr_t)g_hash_table_lookup(writer->string_numbers, text);
    if (!number) {
        number = writer->strings->len + 1;
        g_string_append_len(writer->strings, text, (gssize)strlen(text) + 1);
        g_hash_table_insert(writer->string_numbers, (void *)text, (void *)number);
    }
    return number;
}

static void write_array(Writer *writer, const Layout *layout, const char *elements, size_t count) {
    static const char zeroes[ALIGNMENT];
    if (!count)
        return;
    size_t start = writer->arrays->len;
    g_string_append_len(writer->arrays, elements, (gssize)(count * layout->size));
    g_string_append_len(writer->arrays, zeroes, (gssize)padding_after(writer->arrays->len));
    for (size_t i = 0; layout->links && i < count; i++) {
        const char *element = elements + i * layout->size;
        for (const Link *link = layout->links; link->kind != LINK_END; link++) {
            uintptr_t stored = 0;
            if (link->kind == LINK_TEXT) {
                stored = write_text(writer, pointer_at(element, link));
            } else if (link->kind != LINK_DROPPED) {
                write_array(writer, link->target, pointer_at(element, link), count_at(element, link));
                stored = count_at(element, link) != 0;
            }
            memcpy(writer->arrays->str + start + i * layout->size + link->offset, &stored, sizeof stored);
        }
    }
}

Blob image_write(const Layout *layout, const void *root) {
    Writer writer = {g_string_new(NULL), g_string_new(NULL), g_hash_table_new(g_str_hash, g_str_equal)};
    write_array(&writer, layout, root, 1);
    uint64_t strings_offset = writer.arrays->len;
    g_string_append_len(writer.arrays, writer.strings->str, (gssize)writer.strings->len + 1);
    g_string_append_len(writer.arrays, (const char *)&strings_offset, sizeof strings_offset);
    g_string_free(writer.strings, TRUE);
    g_hash_table_unref(writer.string_numbers);
    size_t size = writer.arrays->len;
    return (Blob){g_realloc(g_string_free(writer.arrays, FALSE), size), size};
}

typedef struct {
    char *next, *strings; /* the arrays end where the strings begin */
    size_t strings_size;
    bool failed;
} Reader;

static void *read_text(Reader *reader, uintptr_t number) {
    if (number > reader->strings_size)
        reader->failed = true;
    return number && !reader->failed ? reader->strings + number - 1 : NULL;
}

static void *read_array(Reader *reader, const Layout *layout, size_t count) {
    size_t size = count * layout->size;
    if (size > (size_t)(reader->strings - reader->next))
        reader->failed = true;
    if (!count || reader->failed)
        return NULL;
    char *elements = reader->next;
    reader->next += size + padding_after(size);
    for (char *element = elements; layout->links && element < elements + size; element += layout->size) {
        for (const Link *link = layout->links; link->kind != LINK_END; link++) {
            void *pointer = NULL;
            if (link->kind == LINK_TEXT)
                pointer = read_text(reader, (uintptr_t)pointer_at(element, link));
            else if (link->kind != LINK_DROPPED)
                pointer = read_array(reader, link->target, count_at(element, link));
            *(void **)(element + link->offset) = pointer;
        }
    }
    return elements;
}

void *image_open(const Layout *layout, Blob blob) {
    uint64_t strings_offset;
    if (blob.size <= sizeof strings_offset)
        return NULL;
    size_t end = blob.size - sizeof strings_offset;
    memcpy(&strings_offset, blob.data + end, sizeof strings_offset);
    if (strings_offset >= end || padding_after(strings_offset) || blob.data[end - 1])
        return NULL;
    Reader reader = {blob.data, blob.data + strings_offset, end - strings_offset, false};
    void *root = read_array(&reader, layout, 1);
    return reader.failed ? NULL : root;
}
