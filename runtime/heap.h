/* Blocks, and the fast paths that make and release them.
 *
 *     glibc's chunk:  [padding, Extension]  Header  the program's bytes  [guard]
 *
 * A side map holds one byte, the mark, for every 32 bytes of address: glibc's smallest chunk, so no two blocks share
 * one. A header is read only after the mark has shown that a block starts there, which is why a stray pointer is never
 * dereferenced. */
#pragma once

#include "runtime.h"

/* glibc's allocator, under the names that it keeps for replacements such as this one. */
void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *chunk, size_t size) __asm__("__libc_realloc");
void *libc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void libc_free(void *chunk) __asm__("__libc_free");

#pragma GCC visibility push(hidden)

enum { ADDRESS_BITS = 48, LEAF_BITS = 30, GRANULE = 32, BLOCK_ALIGNMENT = 16, SMALL_LIMIT = 1 << 16 };

typedef struct {
    uint64_t caller_and_size; /* the size above ADDRESS_BITS; an Extension holds it if it does not fit */
    /* `delete[]` takes the word before an object for the element count. Given a single object it so runs no
     * destructor, and arrives here with the address of this word instead of crashing. */
    uint64_t zero;
} Header;

enum {
    MARK_LIVE = 1,
    MARK_RELEASED = 2,
    MARK_QUARANTINED = 3,
    MARK_STATE = 3,
    MARK_FAMILY_SHIFT = 2,
    MARK_UPPER_HALF = 16, /* the block starts 16 bytes into the granule; equal to that bit of its address */
    MARK_EXTENDED = 32,
    MARK_NO_LEAK = 64, /* reachable, or already named by another report */
};

typedef _Atomic uint8_t Mark;

/* glibc overwrites a released header, so each thread remembers its latest releases for the report of a second one. */
enum { RECENT_RELEASES = 64 };
typedef struct {
    size_t count;
    struct {
        uintptr_t hidden_start;
        uint64_t caller_and_size;
        const void *releaser;
    } entries[RECENT_RELEASES];
} RecentReleases;

extern Mark *_Atomic am_leaves[1 << (ADDRESS_BITS - LEAF_BITS)];
extern PER_THREAD RecentReleases am_recent;

/* Each returns NULL, with errno set, if there is no memory. */
void *am_allocate(const Call *call, bool zeroed);
void *am_reallocate(void *pointer, const Call *call);
void am_release(void *pointer, const Call *call);

/* Finds the live block that starts at, or that holds or ends at, an address. */
bool am_block_at(const void *pointer, Block *block);
bool am_block_around(const void *pointer, Block *block);
/* Whether a block started here and was released. Fills in what is still known of it. */
bool am_released_block_at(const void *pointer, Block *block, Site *release);
/* Reads the header of a live or quarantined block. */
Block am_read_block(char *start, uint8_t mark);

/* For addresses that the runtime keeps: the leak scan must not take them for the program's pointers. */
static inline uintptr_t hide(uintptr_t address) {
    return ~address;
}

static inline uint8_t load_mark(const Mark *mark) {
    return atomic_load_explicit(mark, memory_order_relaxed);
}

static inline void store_mark(Mark *mark, unsigned value) {
    atomic_store_explicit(mark, (uint8_t)value, memory_order_relaxed);
}

/* NULL where no block has ever been near. */
static inline Mark *find_mark(const void *pointer) {
    uintptr_t address = (uintptr_t)pointer;
    if (address >> ADDRESS_BITS)
        return NULL;
    Mark *leaf = atomic_load_explicit(&am_leaves[address >> LEAF_BITS], memory_order_acquire);
    return leaf ? leaf + (address & ((1U << LEAF_BITS) - 1)) / GRANULE : NULL;
}

static inline unsigned make_mark(const void *start, Family family, unsigned state) {
    return state | (unsigned)family << MARK_FAMILY_SHIFT | ((uintptr_t)start & MARK_UPPER_HALF);
}

static inline void remember_release(const void *start, const void *caller) {
    size_t slot = am_recent.count++ % RECENT_RELEASES;
    am_recent.entries[slot].hidden_start = hide((uintptr_t)start);
    am_recent.entries[slot].caller_and_size = ((const Header *)start)[-1].caller_and_size;
    am_recent.entries[slot].releaser = caller;
}

/* The common allocation. NULL sends the caller to am_allocate. */
__attribute__((always_inline)) static inline void *allocate_quickly(size_t size, Family family, const void *caller) {
    if (!LIKELY(am_runtime.is_plain && size - 1 < SMALL_LIMIT - 1))
        return NULL;
    Header *header = libc_malloc(sizeof *header + size);
    Mark *mark = header ? find_mark(header + 1) : NULL;
    if (!LIKELY(mark)) {
        libc_free(header);
        return NULL;
    }
    *header = (Header){(uintptr_t)caller | (uint64_t)size << ADDRESS_BITS, 0};
    store_mark(mark, make_mark(header + 1, family, MARK_LIVE));
    return header + 1;
}

/* The common, correct release. False sends the caller to am_release. */
__attribute__((always_inline)) static inline bool release_quickly(void *pointer, Family family, size_t size,
                                                                  const void *caller) {
    Mark *mark = find_mark(pointer);
    if (!LIKELY(mark && (uintptr_t)pointer % BLOCK_ALIGNMENT == 0 &&
                load_mark(mark) == make_mark(pointer, family, MARK_LIVE)))
        return !pointer && am_runtime.is_plain;
    Header *header = (Header *)pointer - 1;
    if (!LIKELY(size == NO_SIZE || size == header->caller_and_size >> ADDRESS_BITS))
        return false;
    store_mark(mark, make_mark(pointer, family, MARK_RELEASED));
    remember_release(pointer, caller);
    libc_free(header);
    return true;
}

#pragma GCC visibility pop
