#include "support/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 16 * 1024, LARGEST_CHUNK_SIZE = 1024 * 1024 };

typedef struct Chunk {
    struct Chunk *older;
    size_t size;
    uint64_t bytes[];
} Chunk;

struct Arena {
    Chunk *newest;
    size_t used;
};

Arena *arena_new(void) {
    return g_new0(Arena, 1);
}

static void free_chunks(Chunk *chunk) {
    while (chunk) {
        Chunk *older = chunk->older;
        g_free(chunk);
        chunk = older;
    }
}

void arena_free(Arena *arena) {
    if (arena)
        free_chunks(arena->newest);
    g_free(arena);
}

void arena_reset(Arena *arena) {
    if (arena->newest)
        free_chunks(g_steal_pointer(&arena->newest->older));
    arena->used = 0;
}

void *arena_reserve(Arena *arena, size_t size) {
    size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (!arena->newest || arena->newest->size - arena->used < size) {
        size_t usual = arena->newest ? MIN(arena->newest->size * 2, (size_t)LARGEST_CHUNK_SIZE) : FIRST_CHUNK_SIZE;
        Chunk *chunk = g_malloc(sizeof(Chunk) + MAX(usual, size));
        chunk->older = arena->newest;
        chunk->size = MAX(usual, size);
        arena->newest = chunk;
        arena->used = 0;
    }
    void *start = (char *)arena->newest->bytes + arena->used;
    arena->used += size;
    return start;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_reserve(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_reserve(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
