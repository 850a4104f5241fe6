/* Names the cause when a release does not fit its block, or is given a pointer that starts none. */
#include "heap.h"

#include <pthread.h>
#include <string.h>

enum { COUNT_SIZE = sizeof(size_t), LARGEST_FOREIGN_HEADER = 64 };

static Fault fault_at(const void *pointer, const Call *call) {
    return (Fault){.address = (uintptr_t)pointer, .call = call, .release = {call->name, call->caller, NULL}};
}

/* A program's own operators may be built on malloc or on each other, and then the forms that arrive here prove
 * nothing. */
static bool forms_are_known(void) {
    return !am_runtime.replaced_operators;
}

static bool describe_wrong_family(Fault *fault, const Block *block, const Call *call, const char *detail) {
    if (block->family == call->family)
        return false;
    bool involves_malloc = block->family == FAMILY_MALLOC || call->family == FAMILY_MALLOC;
    am_describe(fault, involves_malloc ? "family-mismatch" : "array-mismatch",
                "a block of %zu bytes from '%s' is released by '%s'%s", block->size, block->origin.name, call->name,
                detail);
    return true;
}

static bool describe_wrong_operator(Fault *fault, const Block *block, const Call *call) {
    if (call->family == FAMILY_MALLOC)
        return false;
    if (block->alignment && !call->alignment) {
        am_describe(fault, "operator-mismatch",
                    "a block from '%s' with alignment %zu is released by the unaligned '%s'", block->origin.name,
                    block->alignment, call->name);
    } else if (!block->alignment && call->alignment) {
        am_describe(fault, "operator-mismatch",
                    "a block from the unaligned '%s' is released by '%s' with alignment %zu", block->origin.name,
                    call->name, call->alignment);
    } else if (block->alignment != call->alignment) {
        am_describe(fault, "operator-mismatch", "a block from '%s' with alignment %zu is released with alignment %zu",
                    block->origin.name, block->alignment, call->alignment);
    } else if (call->size != NO_SIZE && call->size != block->size && !am_runtime.options.ignore_sizes) {
        am_describe(fault, "operator-mismatch",
                    "a block of %zu bytes from '%s' is released by '%s' as one of %zu bytes", block->size,
                    block->origin.name, call->name, call->size);
        fault->is_wrong_size = true;
    }
    return fault->rule;
}

void am_check_release(const Block *block, const Call *call) {
    if (!forms_are_known() || (block->family == FAMILY_MALLOC && call->family == FAMILY_MALLOC))
        return;
    Fault fault = fault_at(block->start, call);
    fault.origin = block->origin;
    fault.is_survivable = true;
    if (describe_wrong_family(&fault, block, call, "") || describe_wrong_operator(&fault, block, call))
        am_report(&fault);
}

/* A cookie is as large as a size_t or the elements' alignment, and its last word is the element count. */
static bool has_cookie(const Block *block, size_t cookie, size_t *count) {
    bool is_possible = cookie == COUNT_SIZE || cookie == BLOCK_ALIGNMENT || cookie == block->alignment;
    if (block->family != FAMILY_NEW_ARRAY || !is_possible || cookie < COUNT_SIZE || cookie > block->size)
        return false;
    memcpy(count, block->start + cookie - COUNT_SIZE, COUNT_SIZE);
    size_t rest = block->size - cookie;
    return *count ? rest && rest % *count == 0 : rest == 0;
}

size_t am_find_cookie(const Block *block, size_t *count) {
    const size_t sizes[] = {block->alignment, COUNT_SIZE, BLOCK_ALIGNMENT};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (has_cookie(block, sizes[i], count))
            return sizes[i];
    return 0;
}

/* `delete[]` stepped back over a cookie that is not there (see Header.zero). */
static bool describe_missing_cookie(Fault *fault, const char *pointer, const Call *call, Block *block) {
    if (call->family != FAMILY_NEW_ARRAY)
        return false;
    if (!am_block_at(pointer + COUNT_SIZE, block) && !am_block_at(pointer + BLOCK_ALIGNMENT, block) &&
        !am_block_at(pointer + call->alignment, block))
        return false;
    fault->address = (uintptr_t)block->start;
    if (!describe_wrong_family(fault, block, call, ", which takes the bytes before it for an element count"))
        am_describe(fault, "type-mismatch",
                    "an array of %zu bytes with no element count is released by 'delete[]' as an array of a class "
                    "with a destructor",
                    block->size);
    return true;
}

/* True if the release was meant for the whole block. */
static bool describe_inner_pointer(Fault *fault, const char *pointer, const Call *call, const Block *block) {
    size_t offset = (size_t)(pointer - block->start), count = 0;
    if (call->family != FAMILY_NEW_ARRAY && has_cookie(block, offset, &count)) {
        bool is_delete = call->family == FAMILY_NEW;
        am_describe(fault, is_delete ? "array-mismatch" : "family-mismatch",
                    "an array of %zu objects from 'new[]' is released by '%s', which destroys %s and misses the start "
                    "of the block by the %zu bytes that hold the element count",
                    count, call->name, is_delete ? "only the first" : "none", offset);
        return true;
    }
    if (call->family == FAMILY_NEW && block->family == FAMILY_NEW && offset < block->size) {
        am_describe(fault, "type-mismatch",
                    "an object of %zu bytes from 'new' is deleted through a base or member at offset %zu", block->size,
                    offset);
        return false;
    }
    am_describe(fault, "offset-free", "'%s' is given a pointer %zu bytes into a block of %zu bytes from '%s'",
                call->name, offset, block->size, block->origin.name);
    return false;
}

/* Another allocator's release function stepped back over a header that is not there. */
static bool describe_pointer_before(Fault *fault, const char *pointer, const Call *call, Block *block) {
    for (size_t distance = 1; distance <= LARGEST_FOREIGN_HEADER; distance++) {
        if (am_block_at(pointer + distance, block)) {
            am_describe(fault, "offset-free", "'%s' is given a pointer %zu bytes before a block of %zu bytes from '%s'",
                        call->name, distance, block->size, block->origin.name);
            return true;
        }
    }
    return false;
}

bool am_is_on_own_stack(uintptr_t address) {
    static PER_THREAD struct {
        void *low;
        size_t size;
    } stack;
    if (!stack.low) {
        bool was_busy = am_is_busy;
        am_is_busy = true;
        pthread_attr_t attributes;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &stack.low, &stack.size);
            pthread_attr_destroy(&attributes);
        }
        am_is_busy = was_busy;
    }
    /* The main thread's stated range may reach down into other mappings; nothing below this frame is in use. */
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    return address - (uintptr_t)stack.low < stack.size && (address >= frame || !find_mark((char *)stack.low));
}

static void describe_foreign_pointer(Fault *fault, const char *pointer, const Call *call) {
    const char *what = "a pointer that did not come from the heap";
    uintptr_t bias = 0;
    if (am_is_on_own_stack((uintptr_t)pointer))
        what = "memory on the stack";
    else if (am_find_module(pointer, NULL, &bias))
        what = "static memory or a literal";
    am_describe(fault, "non-heap-free", "'%s' is given %s", call->name, what);
}

bool am_diagnose_stray(char *pointer, const Call *call, Block *block) {
    Fault fault = fault_at(pointer, call);
    bool may_release = false, is_live = true;
    if (describe_missing_cookie(&fault, pointer, call, block)) {
        may_release = true;
    } else if (am_block_around(pointer, block)) {
        may_release = describe_inner_pointer(&fault, pointer, call, block);
    } else if (am_released_block_at(pointer, block, &fault.earlier)) {
        am_describe(&fault, "double-free", "'%s' is given a block that was already released", call->name);
        is_live = false;
    } else if (!describe_pointer_before(&fault, pointer, call, block)) {
        describe_foreign_pointer(&fault, pointer, call);
        *block = (Block){0};
        is_live = false;
    }
    fault.origin = block->origin;
    am_report(&fault);
    if (is_live && !may_release)
        atomic_fetch_or(find_mark(block->start), MARK_NO_LEAK);
    return may_release;
}
