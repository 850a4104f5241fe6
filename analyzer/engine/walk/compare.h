/* How two paths differ. */
#pragma once

#include "engine/walk/walk.h"

typedef struct {
    uint32_t pointers; /* differences in what is allocated, released, placed or pointed to */
    uint32_t values;   /* in any others */
    uint32_t lone_facts, opposite_facts;
} Distance;

/* Two sorted lists of entries, read side by side. Either side of a pair may be NULL. */
typedef struct {
    const State *a, *b;
    uint32_t i, k;
    const Entry *left, *right;
} Pairs;

static inline bool next_pair(Pairs *pairs) {
    const Entry *left = pairs->i < pairs->a->count ? &pairs->a->entries[pairs->i] : NULL;
    const Entry *right = pairs->k < pairs->b->count ? &pairs->b->entries[pairs->k] : NULL;
    int order = left && right ? entry_compare(left, right) : 0;
    pairs->left = order <= 0 ? left : NULL;
    pairs->right = order >= 0 ? right : NULL;
    pairs->i += pairs->left != NULL;
    pairs->k += pairs->right != NULL;
    return left || right;
}

/* Paths share most of their entries, as copies of one another. */
static inline bool next_unequal_pair(Pairs *pairs) {
    uint32_t same = 0, most = MIN(pairs->a->count - pairs->i, pairs->b->count - pairs->k);
    if (most == 0)
        return next_pair(pairs);
    const Entry *left = pairs->a->entries + pairs->i, *right = pairs->b->entries + pairs->k;
    while (same < most && left[same].order == right[same].order && left[same].offset == right[same].offset &&
           left[same].gist[0] == right[same].gist[0] && left[same].gist[1] == right[same].gist[1] &&
           entry_kind(&left[same]) != ENTRY_LIFE)
        same++;
    pairs->i += same;
    pairs->k += same;
    return next_pair(pairs);
}

/* Which side's entry can stand for both. */
typedef enum { NEITHER, TAKE_LEFT, TAKE_RIGHT } Choice;

Choice compare_values(const State *a, Value left, const State *b, Value right);
Choice compare_entries(const Pairs *pairs);
/* Equal for two status entries that say the same of a block; 0 for NULL. */
uint32_t compare_fate(const Entry *status);
/* Stops counting past `most_pointers`. */
Distance compare_states(const State *a, const State *b, uint32_t most_pointers);
bool differ_in_pointers(const State *a, const State *b);
/* One whose fate is worth a path of its own. */
bool value_is_known_pointer(Value value);
