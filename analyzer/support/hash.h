/* 64-bit hashes that are the same on every machine, and tables keyed by them. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <xxhash.h>

static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static inline uint64_t hash_text(uint64_t seed, const char *text) {
    return hash_bytes(seed, text, text ? strlen(text) + 1 : 0);
}

static inline uint64_t hash_number(uint64_t seed, uint64_t number) {
    return hash_bytes(seed, &number, sizeof number);
}

/* For a GHashTable made with no hash function. */
static inline void *hash_key(uint64_t hash) {
    G_STATIC_ASSERT(sizeof(void *) == sizeof hash);
    return (void *)(uintptr_t)hash;
}
