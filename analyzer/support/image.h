/* Images: a tree of structs as one block of bytes, which is used in place after one pass that restores its pointers.
 * Only the same build of the program can read an image. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/* Bytes from g_malloc. */
typedef struct {
    char *data;
    size_t size;
} Blob;

static inline void blob_clear(Blob *blob) {
    g_free(blob->data);
    *blob = (Blob){0};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blob, blob_clear)

typedef enum { LINK_END, LINK_TEXT, LINK_ARRAY, LINK_OPTIONAL, LINK_DROPPED } LinkKind;

typedef struct Link Link;

/* A struct's size and every pointer in it. */
typedef struct {
    size_t size;
    const Link *links;
} Layout;

struct Link {
    LinkKind kind;
    size_t offset, count_offset;
    const Layout *target;
};

// clang-format off
#define LAYOUT(type, ...) {sizeof(type), (const Link[]){__VA_ARGS__, {0}}}
#define FLAT_LAYOUT(type) {sizeof(type), NULL}
/* A string, or NULL. */
#define TEXT_LINK(type, member) {LINK_TEXT, offsetof(type, member), 0, NULL}
/* `count` is a 32-bit member of the same struct. */
#define ARRAY_LINK(type, member, count, layout) {LINK_ARRAY, offsetof(type, member), offsetof(type, count), &(layout)}
/* One struct, or NULL. */
#define OPTIONAL_LINK(type, member, layout) {LINK_OPTIONAL, offsetof(type, member), 0, &(layout)}
/* A pointer that is NULL in the image. */
#define DROPPED_LINK(type, member) {LINK_DROPPED, offsetof(type, member), 0, NULL}
// clang-format on

/* For arrays of strings, and of plain integers. */
extern const Layout text_layout, u8_layout, u32_layout, u64_layout;

Blob image_write(const Layout *layout, const void *root);
/* Turns the blob into the tree and returns its root, which is blob.data; NULL if a count or a pointer would lead
 * outside it. Works once per blob. */
void *image_open(const Layout *layout, Blob blob);
