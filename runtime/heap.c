/* The general paths of the heap: large and aligned blocks, the optional checks, and looking blocks up. */
#include "heap.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GUARD_SIZE = 32, GUARD_BYTE = 0xfd, FRESH_BYTE = 0xcd, RELEASED_BYTE = 0xdd };
enum { QUARANTINE_SLOTS = 1 << 16, QUARANTINE_BYTES = 256 << 20 };

/* What a Header has no room for. */
typedef struct {
    size_t size, alignment;
    size_t prefix; /* from the chunk to the block */
    const Stack *origin;
    Site release; /* of a quarantined block */
    size_t guard_size;
} Extension;

_Static_assert(sizeof(Extension) % BLOCK_ALIGNMENT == 0, "an extension must keep its block aligned");

Mark *_Atomic am_leaves[1 << (ADDRESS_BITS - LEAF_BITS)];
PER_THREAD RecentReleases am_recent;

static struct {
    atomic_size_t largest_size; /* bounds the search for the block around an address */
    atomic_size_t allocations;
    atomic_size_t quarantined_count, quarantined_bytes;
    char *_Atomic quarantine[QUARANTINE_SLOTS];
} heap;

static Header *header_of(char *start) {
    return (Header *)start - 1;
}

static Extension *extension_of(char *start) {
    return (Extension *)header_of(start) - 1;
}

/* ---- Looking up ---- */

static Block decode(char *start, uint64_t caller_and_size, uint8_t mark) {
    static const char *const names[] = {"malloc", "new", "new[]"};
    Family family = (Family)(mark >> MARK_FAMILY_SHIFT & 3);
    const void *caller = (const void *)(caller_and_size & ((1ULL << ADDRESS_BITS) - 1));
    return (Block){start, caller_and_size >> ADDRESS_BITS, 0, family, {names[family], caller, NULL}};
}

Block am_read_block(char *start, uint8_t mark) {
    Block block = decode(start, header_of(start)->caller_and_size, mark);
    if (mark & MARK_EXTENDED) {
        block.size = extension_of(start)->size;
        block.alignment = extension_of(start)->alignment;
        block.origin.stack = extension_of(start)->origin;
    }
    return block;
}

/* The mark of the block that starts, or last started, exactly here; else 0. */
static uint8_t mark_at(const void *pointer) {
    const Mark *mark = find_mark(pointer);
    uint8_t value = mark ? load_mark(mark) : 0;
    return (uintptr_t)pointer % GRANULE == (value & MARK_UPPER_HALF) ? value : 0;
}

bool am_block_at(const void *pointer, Block *block) {
    uint8_t mark = mark_at(pointer);
    if ((mark & MARK_STATE) != MARK_LIVE)
        return false;
    *block = am_read_block((char *)pointer, mark);
    return true;
}

bool am_block_around(const void *pointer, Block *block) {
    size_t reach = heap.largest_size + SMALL_LIMIT;
    for (size_t offset = (uintptr_t)pointer % BLOCK_ALIGNMENT; offset <= reach && offset < (uintptr_t)pointer;
         offset += BLOCK_ALIGNMENT) {
        const char *start = (const char *)pointer - offset;
        if (!find_mark(start))
            offset += (uintptr_t)start % (1U << LEAF_BITS);
        else if (am_block_at(start, block))
            return offset <= block->size;
    }
    return false;
}

bool am_released_block_at(const void *pointer, Block *block, Site *release) {
    uint8_t mark = mark_at(pointer);
    *block = (Block){0};
    *release = (Site){0};
    if ((mark & MARK_STATE) == MARK_QUARANTINED) {
        *block = am_read_block((char *)pointer, mark);
        *release = extension_of(block->start)->release;
        return true;
    }
    if ((mark & MARK_STATE) != MARK_RELEASED)
        return false;
    for (size_t age = 1; age <= RECENT_RELEASES; age++) {
        size_t slot = (am_recent.count - age) % RECENT_RELEASES;
        if (am_recent.entries[slot].hidden_start == hide((uintptr_t)pointer)) {
            block->origin = decode(NULL, am_recent.entries[slot].caller_and_size, mark).origin;
            release->caller = am_recent.entries[slot].releaser;
            break;
        }
    }
    return true;
}

/* ---- Allocating ---- */

static Mark *make_room_for_mark(const void *start) {
    const size_t leaf_size = (1U << LEAF_BITS) / GRANULE;
    if (find_mark(start) || (uintptr_t)start >> ADDRESS_BITS)
        return find_mark(start);
    Mark *leaf = mmap(NULL, leaf_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (leaf == MAP_FAILED)
        return NULL;
    madvise(leaf, leaf_size, MADV_NOHUGEPAGE); /* it is used sparsely */
    Mark *none = NULL;
    if (!atomic_compare_exchange_strong(&am_leaves[(uintptr_t)start >> LEAF_BITS], &none, leaf))
        munmap(leaf, leaf_size);
    return find_mark(start);
}

static bool is_made_to_fail(void) {
    if (am_is_busy)
        return false;
    if (am_observe_allocation_fails && am_observe_allocation_fails())
        return true;
    return am_runtime.options.fail && ++heap.allocations == am_runtime.options.fail;
}

static bool wants_extensions(void) {
    return am_runtime.is_started && !am_runtime.is_plain;
}

/* Writes the header and the mark of a block `prefix` bytes into a chunk. */
static bool publish(char *start, size_t prefix, size_t guard_size, const Call *call) {
    Mark *mark = make_room_for_mark(start);
    if (!mark)
        return false;
    bool is_extended = prefix > sizeof(Header);
    *header_of(start) = (Header){(uintptr_t)call->caller | (uint64_t)call->size << ADDRESS_BITS, 0};
    if (is_extended) {
        const Stack *stack = am_runtime.options.stacks && !am_is_busy ? am_capture_stack(call->caller) : NULL;
        *extension_of(start) = (Extension){call->size, call->alignment, prefix, stack, {0}, guard_size};
        memset(start + call->size, GUARD_BYTE, guard_size);
        for (size_t largest = heap.largest_size; largest < call->size;)
            atomic_compare_exchange_weak(&heap.largest_size, &largest, call->size);
    }
    store_mark(mark, make_mark(start, call->family, MARK_LIVE) | (is_extended ? MARK_EXTENDED : 0));
    return true;
}

static char *obtain(const Call *call, bool zeroed) {
    const Options *options = &am_runtime.options;
    size_t alignment = call->alignment > BLOCK_ALIGNMENT ? call->alignment : BLOCK_ALIGNMENT;
    size_t prefix = sizeof(Header), total = 0;
    if (wants_extensions() || call->alignment || call->size >= SMALL_LIMIT)
        prefix = (sizeof(Extension) + sizeof(Header) + alignment - 1) & -alignment;
    /* glibc's own lists point into the last word of a chunk, which the leak scan would take for a reference. */
    size_t guard_size = options->guards || options->leaks ? GUARD_SIZE : 0;
    if (__builtin_add_overflow(prefix + guard_size, call->size ? call->size : 1, &total) || is_made_to_fail())
        return NULL;
    /* Old addresses in fresh memory would hide leaks, and old counts would pass for cookies in a trace. */
    bool is_cleared = zeroed || options->leaks || *options->trace;
    char *chunk = NULL;
    if (alignment > BLOCK_ALIGNMENT)
        chunk = libc_memalign(alignment, total);
    else
        chunk = is_cleared ? libc_calloc(1, total) : libc_malloc(total);
    if (!chunk)
        return NULL;
    if (options->fill && !zeroed)
        memset(chunk + prefix, FRESH_BYTE, call->size);
    else if (is_cleared && alignment > BLOCK_ALIGNMENT)
        memset(chunk + prefix, 0, call->size);
    if (publish(chunk + prefix, prefix, guard_size, call))
        return chunk + prefix;
    libc_free(chunk);
    return NULL;
}

void *am_allocate(const Call *call, bool zeroed) {
    am_start();
    char *start = obtain(call, zeroed);
    if (am_runtime.options.sites)
        am_report_reached(call->caller);
    if (*am_runtime.options.trace)
        am_trace(call, start, NULL);
    if (!start)
        errno = ENOMEM;
    return start;
}

/* ---- Releasing ---- */

static void check_guard(const Block *block, const Call *call) {
    size_t overrun = extension_of(block->start)->guard_size;
    while (overrun > 0 && (unsigned char)block->start[block->size + overrun - 1] == GUARD_BYTE)
        overrun--;
    if (overrun == 0)
        return;
    Fault fault = {.origin = block->origin, .release = {call->name, call->caller, NULL}};
    am_describe(&fault, "heap-overflow", "a block of %zu bytes from '%s' was overwritten up to %zu bytes past its end",
                block->size, block->origin.name, overrun);
    am_report(&fault);
}

static void return_to_libc(char *start) {
    Mark *mark = find_mark(start);
    uint8_t value = load_mark(mark);
    size_t prefix = value & MARK_EXTENDED ? extension_of(start)->prefix : sizeof(Header);
    /* The leak scan reads free memory like any other. */
    if (am_runtime.options.leaks && !am_runtime.options.fill)
        explicit_bzero(start, am_read_block(start, value).size);
    store_mark(mark, (value & ~MARK_STATE) | MARK_RELEASED);
    libc_free(start - prefix);
}

/* Keeps a block's address from being reused for a while, so that a second release cannot pass for another's first. */
static void quarantine(const Block *block, const Call *call) {
    const Options *options = &am_runtime.options;
    const Stack *stack = options->stacks ? am_capture_stack(call->caller) : NULL;
    extension_of(block->start)->release = (Site){call->name, call->caller, stack};
    size_t slots = options->quarantine < QUARANTINE_SLOTS ? options->quarantine : QUARANTINE_SLOTS;
    bool fits = heap.quarantined_bytes + block->size <= QUARANTINE_BYTES;
    if (fits)
        heap.quarantined_bytes += block->size;
    else
        return_to_libc(block->start);
    char *oldest = atomic_exchange(&heap.quarantine[heap.quarantined_count++ % slots], fits ? block->start : NULL);
    if (oldest) {
        heap.quarantined_bytes -= extension_of(oldest)->size;
        return_to_libc(oldest);
    }
}

static void retire(const Block *block, const Call *call) {
    const Options *options = &am_runtime.options;
    /* Of two threads that release one block at once, the second finds it taken. */
    uint8_t mark = atomic_fetch_or(find_mark(block->start), MARK_QUARANTINED);
    if ((mark & MARK_STATE) != MARK_LIVE) {
        Block ignored;
        am_diagnose_stray(block->start, call, &ignored);
        return;
    }
    if (am_observe_release && !am_is_busy)
        am_observe_release(block, call);
    if (options->guards && mark & MARK_EXTENDED)
        check_guard(block, call);
    if (options->fill)
        memset(block->start, RELEASED_BYTE, block->size);
    remember_release(block->start, call->caller);
    if (options->quarantine && mark & MARK_EXTENDED && !am_is_busy)
        quarantine(block, call);
    else
        return_to_libc(block->start);
}

/* Judges a release, and finds the block that it may go on to release. */
static bool admit(void *pointer, const Call *call, Block *block) {
    bool is_block = am_block_at(pointer, block);
    if (am_runtime.options.sites)
        am_report_reached(call->caller);
    if (*am_runtime.options.trace)
        am_trace(call, pointer, is_block ? block : NULL);
    if (!is_block)
        return pointer && am_diagnose_stray(pointer, call, block);
    am_check_release(block, call);
    return true;
}

void am_release(void *pointer, const Call *call) {
    int saved_errno = errno;
    Block block;
    if (admit(pointer, call, &block))
        retire(&block, call);
    errno = saved_errno;
}

/* Lets glibc grow the chunk where it lies, or remap it, which keeps a growing buffer's cost linear. */
static char *resize_chunk(const Block *block, size_t prefix, const Call *call) {
    Mark *mark = find_mark(block->start);
    uint8_t live = load_mark(mark);
    store_mark(mark, make_mark(block->start, block->family, MARK_RELEASED));
    remember_release(block->start, call->caller);
    char *chunk = libc_realloc(block->start - prefix, prefix + call->size);
    if (!chunk) {
        store_mark(mark, live);
        return NULL;
    }
    if (!publish(chunk + prefix, prefix, 0, call))
        abort(); /* the old block is gone, and there is no address space left to record the new one */
    return chunk + prefix;
}

void *am_reallocate(void *pointer, const Call *call) {
    Call release = {call->name, FAMILY_MALLOC, NO_SIZE, 0, false, call->caller};
    Block block;
    bool is_block = admit(pointer, &release, &block);
    if (is_block && block.start == pointer && am_runtime.is_plain && !block.alignment && call->size <= PTRDIFF_MAX) {
        if (load_mark(find_mark(pointer)) & MARK_EXTENDED)
            return resize_chunk(&block, extension_of(pointer)->prefix, call);
        if (call->size < SMALL_LIMIT)
            return resize_chunk(&block, sizeof(Header), call);
    }
    char *moved = am_allocate(call, false);
    if (moved && is_block) {
        size_t kept = block.size - (size_t)((char *)pointer - block.start);
        memcpy(moved, pointer, kept < call->size ? kept : call->size);
        retire(&block, &release);
    } else if (moved) {
        am_read_safely(moved, pointer, call->size);
    }
    return moved;
}
