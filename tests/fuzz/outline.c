/* The scanner of includes stays within any text. */
#include "project/outline.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    const Outline *outline = outline_scan(arena, (const char *)data, size);
    for (uint32_t i = 1; i < outline->include_count; i++)
        g_assert(outline->includes[i - 1].line <= outline->includes[i].line);
    return 0;
}
