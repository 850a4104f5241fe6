#pragma once

#include "support/arena.h"

#include <clang-c/CXString.h>

/* Disposes of the string. */
static inline char *take_string(Arena *arena, CXString string) {
    const char *text = clang_getCString(string);
    char *kept = arena_strdup(arena, text ? text : "");
    clang_disposeString(string);
    return kept;
}
