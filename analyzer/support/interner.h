/* Keeps one record per distinct key, so that equal things have equal addresses. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Interner Interner;

/* A record starts with its key, which is compared as bytes and so must hold no padding. All lives in `arena`. */
Interner *interner_new(Arena *arena, size_t key_size, size_t record_size);
/* The rest of a new record is zeroed. `is_new` may be NULL. */
void *interner_intern(Interner *interner, const void *key, bool *is_new);

/* Brackets the definitions of key types. */
#define INTERNED_KEYS_BEGIN _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define INTERNED_KEYS_END _Pragma("GCC diagnostic pop")

/* One step of a hash over words. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ (hash >> 29U) ^ (word * 0xbf58476d1ce4e5b9ULL)) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 32U);
}
