/* Call stacks, each stored once, and the modules that their addresses lie in. */
#include "heap.h"

#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 48, BUCKETS = 1 << 14 };

static struct {
    atomic_bool is_enabled;
    const Stack *_Atomic buckets[BUCKETS];
} stacks;

/* The first backtrace loads the unwinder, which must not happen in a malloc that the dynamic loader called. */
void am_enable_stacks(void) {
    void *frame = NULL;
    bool was_busy = am_is_busy;
    am_is_busy = true;
    backtrace(&frame, 1);
    am_is_busy = was_busy;
    stacks.is_enabled = true;
}

static const Stack *intern(void *const *frames, size_t depth) {
    size_t hash = 0, size = depth * sizeof *frames;
    for (size_t i = 0; i < depth; i++)
        hash = hash * 31 + (uintptr_t)frames[i];
    const Stack *_Atomic *bucket = &stacks.buckets[hash % BUCKETS];
    for (const Stack *known = *bucket; known; known = known->next)
        if (known->depth == depth && memcmp((const void *)known->frames, (const void *)frames, size) == 0)
            return known;
    Stack *stack = libc_malloc(sizeof *stack + size);
    if (!stack)
        return NULL;
    stack->depth = depth;
    memcpy((void *)stack->frames, (const void *)frames, size);
    stack->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &stack->next, stack)) {
    }
    return stack;
}

const Stack *am_capture_stack(const void *caller) {
    if (!stacks.is_enabled)
        return NULL;
    void *frames[MOST_FRAMES];
    bool was_busy = am_is_busy;
    am_is_busy = true;
    size_t depth = (size_t)backtrace(frames, MOST_FRAMES), own = 0;
    am_is_busy = was_busy;
    while (own < depth && frames[own] != caller)
        own++;
    return own < depth ? intern(frames + own, depth - own) : NULL;
}

typedef struct {
    uintptr_t address, bias;
    const char *name;
} ModuleSearch;

static int match_module(struct dl_phdr_info *module, size_t size, void *data) {
    (void)size;
    ModuleSearch *search = data;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && search->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            search->bias = module->dlpi_addr;
            search->name = *module->dlpi_name ? module->dlpi_name : "/proc/self/exe";
            return 1;
        }
    }
    return 0;
}

bool am_find_module(const void *address, char *path, uintptr_t *bias) {
    ModuleSearch search = {(uintptr_t)address, 0, NULL};
    if (!dl_iterate_phdr(match_module, &search))
        return false;
    *bias = search.bias;
    if (path && !realpath(search.name, path))
        *stpncpy(path, search.name, PATH_MAX - 1) = '\0';
    return true;
}
