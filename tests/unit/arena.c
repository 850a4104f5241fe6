/* The arena's promises: zeroed and aligned blocks that stay put. */
#include "support/arena.h"
#include "support/unit.h"

#include <stdint.h>
#include <string.h>

static void blocks_are_aligned_after_odd_sizes(void) {
    g_autoptr(Arena) arena = arena_new();
    for (size_t size = 1; size < 20; size++)
        CU_ASSERT_EQUAL((uintptr_t)arena_alloc(arena, size) % sizeof(uint64_t), 0);
}

static void earlier_blocks_survive_growth(void) {
    g_autoptr(Arena) arena = arena_new();
    const char *first = arena_printf(arena, "%s %d", "block", 1);
    size_t larger_than_any_chunk = (size_t)3 << 20;
    memset(arena_alloc(arena, larger_than_any_chunk), 'x', larger_than_any_chunk);
    ASSERT_TEXT(arena_strdup(arena, "block 2"), "block 2");
    ASSERT_TEXT(first, "block 1");
}

static void reset_reuses_memory_and_zeroes_it(void) {
    g_autoptr(Arena) arena = arena_new();
    const char *before = arena_strdup(arena, "dirty");
    arena_reset(arena);
    const uint64_t *after = ARENA_NEW(arena, uint64_t, 1);
    REQUIRE((const void *)after == before);
    CU_ASSERT_EQUAL(*after, 0);
}

UNIT_TESTS(TEST(blocks_are_aligned_after_odd_sizes), TEST(earlier_blocks_survive_growth),
           TEST(reset_reuses_memory_and_zeroes_it));
