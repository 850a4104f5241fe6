/* A bump allocator: everything in an arena dies together. Running out of memory aborts, as in GLib. */
#pragma once

#include <glib.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
/* Drops every allocation but keeps memory for the next ones. */
void arena_reset(Arena *arena);

/* Zeroed, and aligned for any pointer or 64-bit integer. */
void *arena_alloc(Arena *arena, size_t size);
/* The same, not zeroed. */
void *arena_reserve(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (size_t)(count)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)
