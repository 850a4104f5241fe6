/* Finds the blocks that nothing points to when the program exits.
 *
 * The roots are all writable memory outside blocks, which takes in globals, thread-local storage, stacks and the
 * program's own mappings without knowing any of them. Any word that points into a block keeps it, so a leak can be
 * missed, but a reachable block is not reported. */
#include "heap.h"

#include <execinfo.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PAGE = 4096, CHUNK_WORDS = 8192, MAPS_SIZE = 16 << 20 };

extern void *libc_stack_end __asm__("__libc_stack_end");

typedef struct {
    char *start, *end;
} Span;

typedef struct {
    Span *blocks; /* live and quarantined, in order of address */
    size_t block_count, block_capacity;
    size_t *pending; /* reached, and not yet scanned */
    size_t pending_count;
    char *words[CHUNK_WORDS];
} Scan;

size_t am_read_safely(void *to, const void *from, size_t size) {
    /* The kernel need not split a request, so after a failure go on by pages. */
    size_t done = 0;
    for (size_t step = size; done < size;) {
        struct iovec local = {(char *)to + done, step}, remote = {(char *)from + done, step};
        ssize_t length = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
        if (length <= 0 && step <= PAGE - (uintptr_t)remote.iov_base % PAGE)
            break;
        done += length > 0 ? (size_t)length : 0;
        step = PAGE - ((uintptr_t)from + done) % PAGE;
        step = step < size - done ? step : size - done;
    }
    return done;
}

/* When main has returned, `exit` was called by the C library's start-up code, with at most two frames below that. */
bool am_main_has_returned(void) {
    enum { MOST_FRAMES = 32, EXIT_SIZE = 64, STARTUP_FRAMES = 3 };
    void *frames[MOST_FRAMES];
    int depth = backtrace(frames, MOST_FRAMES);
    for (int i = 0; i + 1 < depth && depth < MOST_FRAMES; i++) {
        uintptr_t exit_bias = 0, caller_bias = 0;
        if ((uintptr_t)frames[i] - (uintptr_t)exit < EXIT_SIZE)
            return depth - i - 1 <= STARTUP_FRAMES && gettid() == getpid() &&
                   am_find_module(frames[i], NULL, &exit_bias) && am_find_module(frames[i + 1], NULL, &caller_bias) &&
                   exit_bias == caller_bias;
    }
    return false;
}

static void *map_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static bool read_maps(char *text) {
    long file = open_directly("/proc/self/maps", O_RDONLY);
    if (file < 0)
        return false;
    size_t size = 0;
    ssize_t length = 0;
    while ((length = syscall(SYS_read, file, text + size, MAPS_SIZE - 1 - size)) > 0)
        size += (size_t)length;
    syscall(SYS_close, file);
    return length == 0 && size < MAPS_SIZE - 1;
}

/* Steps through lines such as "55d0-55e0 rw-p ...". */
static bool next_writable_mapping(const char **cursor, Span *mapping) {
    while (**cursor) {
        char *rest = NULL;
        mapping->start = (char *)strtoul(*cursor, &rest, 16);
        mapping->end = (char *)strtoul(rest + 1, &rest, 16);
        const char *line_end = strchrnul(rest, '\n');
        *cursor = line_end + (*line_end != '\0');
        if (strncmp(rest, " rw", 3) == 0)
            return true;
    }
    return false;
}

/* Counts the blocks, and lists as many as there is room for. */
static size_t list_blocks(Scan *scan, const char *maps) {
    size_t count = 0;
    for (Span mapping; next_writable_mapping(&maps, &mapping);) {
        for (char *granule = mapping.start; granule < mapping.end; granule += GRANULE) {
            const Mark *mark = find_mark(granule);
            uint8_t value = mark ? load_mark(mark) : 0;
            if (!mark)
                granule += (1U << LEAF_BITS) - (uintptr_t)granule % (1U << LEAF_BITS) - GRANULE;
            if (!(value & MARK_LIVE))
                continue;
            char *start = granule + (value & MARK_UPPER_HALF);
            if (count++ < scan->block_capacity)
                scan->blocks[scan->block_count++] = (Span){start, start + am_read_block(start, value).size};
        }
    }
    return count;
}

/* The first block that ends at or after an address. */
static size_t find_block(const Scan *scan, const char *address) {
    size_t low = 0, high = scan->block_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)scan->blocks[middle].end < (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_unreached(const Span *block) {
    return (load_mark(find_mark(block->start)) & (MARK_STATE | MARK_NO_LEAK)) == MARK_LIVE;
}

static void follow(Scan *scan, char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t index = words[i] ? find_block(scan, words[i]) : scan->block_count;
        const Span *block = &scan->blocks[index];
        if (index < scan->block_count && (uintptr_t)block->start <= (uintptr_t)words[i] && is_unreached(block)) {
            atomic_fetch_or(find_mark(block->start), MARK_NO_LEAK);
            scan->pending[scan->pending_count++] = index;
        }
    }
}

/* Through a copy, because another thread may unmap the memory, and a mapped file may be shorter than its mapping. */
static void scan_span(Scan *scan, const char *start, const char *end) {
    start += -(uintptr_t)start % sizeof(char *);
    while (start < end) {
        size_t size = (size_t)(end - start) < sizeof scan->words ? (size_t)(end - start) : sizeof scan->words;
        size_t copied = am_read_safely((void *)scan->words, start, size);
        follow(scan, scan->words, copied / sizeof(char *));
        start += copied;
        if (copied < size)
            start += PAGE - (uintptr_t)start % PAGE;
    }
}

static void scan_roots(Scan *scan, const char *maps, const char *live_stack) {
    for (Span mapping; next_writable_mapping(&maps, &mapping);) {
        const char *start = mapping.start;
        if (live_stack >= mapping.start && live_stack < mapping.end && gettid() == getpid())
            start = live_stack;
        for (size_t i = find_block(scan, start); i < scan->block_count && scan->blocks[i].start < mapping.end; i++) {
            scan_span(scan, start, scan->blocks[i].start);
            start = scan->blocks[i].end;
        }
        scan_span(scan, start, mapping.end);
    }
}

static void mark_reachable(Scan *scan, const char *maps, const char *live_stack) {
    /* What an already reported block owns is no further fault. */
    for (size_t i = 0; i < scan->block_count; i++)
        if ((load_mark(find_mark(scan->blocks[i].start)) & (MARK_STATE | MARK_NO_LEAK)) == (MARK_LIVE | MARK_NO_LEAK))
            scan->pending[scan->pending_count++] = i;
    scan_roots(scan, maps, live_stack);
    while (scan->pending_count > 0) {
        const Span *block = &scan->blocks[scan->pending[--scan->pending_count]];
        scan_span(scan, block->start, block->end);
    }
}

static void report_unreached(const Scan *scan) {
    for (size_t i = 0; i < scan->block_count; i++) {
        Block block;
        if (!is_unreached(&scan->blocks[i]) || !am_block_at(scan->blocks[i].start, &block))
            continue;
        Fault fault = {.origin = block.origin, .is_survivable = true};
        am_describe(&fault, "leak",
                    "a block of %zu bytes from '%s' is never released, and nothing points to it at exit", block.size,
                    block.origin.name);
        am_report(&fault);
    }
}

/* The memory that this maps is left to the exit that is under way. It is mapped after the list of mappings is read, so
 * it is not among the roots. */
__attribute__((noinline)) static bool scan_for_leaks(const char *live_stack) {
    char *maps = map_memory(MAPS_SIZE), first = 0;
    if (!maps || !read_maps(maps) || am_read_safely(&first, maps, 1) != 1)
        return false;
    Scan *scan = map_memory(sizeof *scan);
    if (!scan)
        return false;
    size_t capacity = 2 * list_blocks(scan, maps) + PAGE; /* other threads may still allocate */
    scan->blocks = map_memory(capacity * sizeof *scan->blocks);
    scan->pending = map_memory(capacity * sizeof *scan->pending);
    scan->block_capacity = capacity;
    if (!scan->blocks || !scan->pending || list_blocks(scan, maps) > capacity)
        return false;
    mark_reachable(scan, maps, live_stack);
    report_unreached(scan);
    return true;
}

void am_report_leaks(void) {
    /* The frames of `exit` lie over those of a finished main, and their unused words would keep its blocks. */
    const char below_saved_registers = 0;
    __builtin_unwind_init();
    if (!scan_for_leaks(am_main_has_returned() ? libc_stack_end : &below_saved_registers))
        am_report_notice("was not searched for leaks, because the runtime cannot read its memory", true);
}
