/* What the runtime's files share. The runtime checks that each block is released the way it was obtained, and leaves
 * the memory itself to glibc. Read heap.h and operators.c first: the rest runs only on request or after a fault.
 *
 * Shared names start with am_ because the static library is linked into programs that we know nothing about. Nothing
 * here takes a lock, so `fork` needs no care. */
#pragma once

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Null in a program that has no C++ library. */
__attribute__((weak)) char *cxx_demangle(const char *symbol, char *buffer, size_t *size,
                                         int *status) __asm__("__cxa_demangle");

/* Called with each report, for a debugger to break on. */
__attribute__((noinline, visibility("default"))) void allocmatch_fault(const char *rule, const char *message);

#pragma GCC visibility push(hidden)

/* Weak, so that a program that links the static library can still define its own. */
#define REPLACEABLE __attribute__((visibility("default"), weak))
/* The other TLS models may call malloc. */
#define PER_THREAD __attribute__((tls_model("initial-exec"))) _Thread_local
#define CALLER __builtin_return_address(0)
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

#define NO_SIZE SIZE_MAX

typedef enum { FAMILY_MALLOC, FAMILY_NEW, FAMILY_NEW_ARRAY } Family;

/* One call of an allocation or deallocation function. */
typedef struct {
    const char *name;
    Family family;
    size_t size;      /* NO_SIZE for a release that states none */
    size_t alignment; /* 0 for the forms that take none */
    bool is_nothrow;
    const void *caller;
} Call;

/* Return addresses, innermost first. Equal stacks are one object, which is never freed. */
typedef struct Stack {
    const struct Stack *next;
    size_t depth;
    const void *frames[];
} Stack;

/* Where something happened. All zeroes is "unknown". */
typedef struct {
    const char *name;
    const void *caller;
    const Stack *stack; /* NULL if only the caller was kept */
} Site;

/* A block as the slow paths see it. */
typedef struct {
    char *start;
    size_t size;
    size_t alignment; /* as asked for, or 0 */
    Family family;
    Site origin;
} Block;

typedef struct {
    const char *rule;
    char message[480];
    bool is_survivable; /* common allocators get away with it */
    bool is_wrong_size; /* the only evidence is the size that a sized delete was given */
    uintptr_t address;
    const Call *call; /* the release that the heap objects to, or NULL */
    /* `earlier` is the first of two releases, or the storage of a placed object. `handed` is where a smart pointer
     * took the address over. A `release` with no stack is taken to be under way in this thread. */
    Site origin, release, earlier, handed;
} Fault;

typedef struct {
    char log[PATH_MAX], trace[PATH_MAX], suppress[4096];
    bool leaks, stacks, guards, fill, abort, ignore_sizes, sites;
    size_t quarantine, fail;
} Options;

/* An allocator has no caller to keep its state, so this is global. It is written during start-up only. */
typedef struct {
    bool is_plain; /* started, and nothing asks for more than the fast paths do */
    bool is_started;
    bool malloc_is_replaced;
    unsigned replaced_operators; /* a bit for each that the program defines itself */
    Options options;
} Runtime;

extern Runtime am_runtime;
/* Set while the runtime calls into libc on its own behalf; what is allocated meanwhile is not the program's. */
extern PER_THREAD bool am_is_busy;

/* Files go through system calls: a program may have its own `open` or `write`, and glibc's can cancel the thread. */
static inline long open_directly(const char *path, int flags) {
    return syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600);
}

/* start.c */
void am_start(void);

/* malloc.c, operators.c. A static link may leave the operators out. */
bool am_malloc_is_replaced(void);
__attribute__((weak)) unsigned am_find_replaced_operators(void);
/* Whether a function's public name leads anywhere but to the runtime's definition. */
bool am_is_replaced(const void *resolved, const void *own);

/* diagnose.c */
void am_check_release(const Block *block, const Call *call);
/* Reports a pointer that starts no live block. True if `block`, which it was meant to release, may be released. */
bool am_diagnose_stray(char *pointer, const Call *call, Block *block);
bool am_is_on_own_stack(uintptr_t address);
/* The size of the cookie that starts an array block, or 0 if its first words cannot be one. */
size_t am_find_cookie(const Block *block, size_t *count);

/* stacks.c */
void am_enable_stacks(void);
const Stack *am_capture_stack(const void *caller);
/* The module that holds an address and its load bias; `path` takes PATH_MAX bytes. */
bool am_find_module(const void *address, char *path, uintptr_t *bias);

/* report.c */
__attribute__((format(printf, 3, 4))) void am_describe(Fault *fault, const char *rule, const char *format, ...);
void am_report(Fault *fault);
void am_report_start(char **arguments);
void am_report_notice(const char *message, bool is_blind);
void am_report_reached(const void *caller);
void am_trace(const Call *call, const void *pointer, const Block *released);

/* leaks.c */
void am_report_leaks(void);
bool am_main_has_returned(void);
/* Copies up to the first unreadable page, and returns how much that was. */
size_t am_read_safely(void *to, const void *from, size_t size);

/* Defined only where the probes are linked in (probes/). */
__attribute__((weak)) void am_observe_release(const Block *block, const Call *call);
__attribute__((weak)) void am_observe_fault(Fault *fault);
__attribute__((weak)) void am_observe_exit(void);
__attribute__((weak)) bool am_observe_allocation_fails(void);

#pragma GCC visibility pop
