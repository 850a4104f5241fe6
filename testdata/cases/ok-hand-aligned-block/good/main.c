// An aligned pointer keeps the block's real address just before it.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static void *aligned_take(size_t size, size_t alignment) {
    char *block = malloc(size + alignment + sizeof(void *));
    if (!block) return NULL;
    void **aligned = (void **)(((uintptr_t)block + sizeof(void *) + alignment - 1) & ~(uintptr_t)(alignment - 1));
    aligned[-1] = block;
    return aligned;
}
static void aligned_give(void *aligned) { if (aligned) free(((void **)aligned)[-1]); }

int main(void) {
    float *samples = aligned_take(256, 64);
    aligned_give(samples);
    return 0;
}
