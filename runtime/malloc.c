/* The malloc family: every function that glibc's manual asks a replacement to define, with glibc's edge cases. */
#include "heap.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *allocate(const char *name, size_t size, size_t alignment, const void *caller) {
    return am_allocate(&(Call){name, FAMILY_MALLOC, size, alignment, false, caller}, false);
}

static void release(const char *name, void *pointer, const void *caller) {
    am_release(pointer, &(Call){name, FAMILY_MALLOC, NO_SIZE, 0, false, caller});
}

static void *reallocate(void *pointer, size_t size, const void *caller) {
    if (!pointer) {
        void *block = allocate_quickly(size, FAMILY_MALLOC, caller);
        return block ? block : allocate("realloc", size, 0, caller);
    }
    if (size == 0) {
        release("realloc", pointer, caller);
        return NULL;
    }
    return am_reallocate(pointer, &(Call){"realloc", FAMILY_MALLOC, size, 0, false, caller});
}

/* No allocation of SIZE_MAX bytes succeeds. */
static size_t saturated_product(size_t count, size_t size) {
    size_t product = 0;
    return __builtin_mul_overflow(count, size, &product) ? SIZE_MAX : product;
}

static void *allocate_aligned(const char *name, size_t size, size_t alignment, const void *caller) {
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    size_t power = 1;
    while (power < alignment)
        power *= 2;
    return allocate(name, size, power, caller);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones

static void *own_malloc(size_t size) {
    void *block = allocate_quickly(size, FAMILY_MALLOC, CALLER);
    return LIKELY(block) ? block : allocate("malloc", size, 0, CALLER);
}
REPLACEABLE void *malloc(size_t size) __attribute__((alias("own_malloc")));

bool am_malloc_is_replaced(void) {
    return am_is_replaced((const void *)malloc, (const void *)own_malloc);
}

REPLACEABLE void free(void *pointer) {
    if (!release_quickly(pointer, FAMILY_MALLOC, NO_SIZE, CALLER))
        release("free", pointer, CALLER);
}

REPLACEABLE void *calloc(size_t count, size_t size) {
    size_t total = saturated_product(count, size);
    void *block = allocate_quickly(total, FAMILY_MALLOC, CALLER);
    if (block)
        return memset(block, 0, total);
    return am_allocate(&(Call){"calloc", FAMILY_MALLOC, total, 0, false, CALLER}, true);
}

REPLACEABLE void *realloc(void *pointer, size_t size) {
    return reallocate(pointer, size, CALLER);
}

REPLACEABLE void *memalign(size_t alignment, size_t size) {
    return allocate_aligned("memalign", size, alignment, CALLER);
}

REPLACEABLE void *aligned_alloc(size_t alignment, size_t size) {
    return allocate_aligned("aligned_alloc", size, alignment, CALLER);
}

REPLACEABLE int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    void *block = allocate("posix_memalign", size, alignment, CALLER);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

REPLACEABLE void *valloc(size_t size) {
    return allocate("valloc", size, (size_t)getpagesize(), CALLER);
}

REPLACEABLE void *pvalloc(size_t size) {
    size_t page = (size_t)getpagesize();
    return allocate("pvalloc", saturated_product(size / page + (size % page != 0), page), page, CALLER);
}

REPLACEABLE size_t malloc_usable_size(void *pointer) {
    Block block;
    return am_block_at(pointer, &block) ? block.size : 0;
}

/* glibc's own would do, but the block's origin would then be a line of glibc. */
static char *duplicate(const char *text, size_t length, const void *caller) {
    char *copy = allocate_quickly(length + 1, FAMILY_MALLOC, caller);
    if (!copy)
        copy = am_runtime.malloc_is_replaced ? malloc(length + 1) : allocate("strdup", length + 1, 0, caller);
    if (copy)
        *(char *)mempcpy(copy, text, length) = '\0';
    return copy;
}

REPLACEABLE char *strdup(const char *text) {
    return duplicate(text, strlen(text), CALLER);
}

REPLACEABLE char *strndup(const char *text, size_t limit) {
    return duplicate(text, strnlen(text, limit), CALLER);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
