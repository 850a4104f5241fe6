/* Open addressing in an arena: the engine makes a table per function, and GHashTable would need freeing. */
#include "support/interner.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 64 };

typedef struct {
    uint64_t hash;
    void *record;
} Bucket;

struct Interner {
    Arena *arena;
    size_t key_size, record_size;
    Bucket *buckets;
    size_t capacity, count;
};

Interner *interner_new(Arena *arena, size_t key_size, size_t record_size) {
    Interner *interner = ARENA_NEW(arena, Interner, 1);
    *interner = (Interner){arena, key_size, record_size, ARENA_NEW(arena, Bucket, FIRST_CAPACITY), FIRST_CAPACITY, 0};
    return interner;
}

static void grow(Interner *interner) {
    size_t capacity = interner->capacity * 2;
    Bucket *buckets = ARENA_NEW(interner->arena, Bucket, capacity);
    for (size_t i = 0; i < interner->capacity; i++) {
        if (!interner->buckets[i].record)
            continue;
        size_t at = interner->buckets[i].hash & (capacity - 1);
        while (buckets[at].record)
            at = (at + 1) & (capacity - 1);
        buckets[at] = interner->buckets[i];
    }
    interner->buckets = buckets;
    interner->capacity = capacity;
}

void *interner_intern(Interner *interner, const void *key, bool *is_new) {
    if (interner->count * 2 >= interner->capacity)
        grow(interner);
    uint64_t hash = XXH3_64bits(key, interner->key_size);
    size_t at = hash & (interner->capacity - 1);
    Bucket *bucket = &interner->buckets[at];
    while (bucket->record && (bucket->hash != hash || memcmp(bucket->record, key, interner->key_size) != 0)) {
        at = (at + 1) & (interner->capacity - 1);
        bucket = &interner->buckets[at];
    }
    if (is_new)
        *is_new = !bucket->record;
    if (!bucket->record) {
        *bucket = (Bucket){hash, memcpy(arena_alloc(interner->arena, interner->record_size), key, interner->key_size)};
        interner->count++;
    }
    return bucket->record;
}
