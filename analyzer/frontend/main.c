/* allocmatch-frontend: the worker process, which allocmatch starts with a socket as its standard input. */
#include "frontend/lower/lower.h"
#include "frontend/worker.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

#ifdef HAS_ADDRESS_SANITIZER
/* The process ends without freeing its last translation unit. */
const char *__asan_default_options(void);  // NOLINT(*-reserved-identifier,cert-dcl*,misc-use-internal-linkage)
const char *__asan_default_options(void) { // NOLINT(*-reserved-identifier,cert-dcl*)
    return "detect_leaks=0";
}
#endif

enum { SMALLEST_STACK = 8 << 20, HEAP_STEP = 32 << 20 };

/* Runaway macro expansion, or an #include of /dev/zero, must fail before the machine does. */
static void limit_resources(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef HAS_ADDRESS_SANITIZER
    const rlim_t max_memory = (rlim_t)4 << 30;
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > max_memory)
        setrlimit(RLIMIT_DATA, &(struct rlimit){max_memory, limit.rlim_max});
#endif
}

/* Each parse needs the memory that the one before freed, so giving it back would only cost page faults. */
static void keep_heap(void) {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 8 * HEAP_STEP);
}

static void *serve(void *data) {
    worker_serve(*(int *)data);
    return NULL;
}

int main(void) {
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        fputs("This program is a part of allocmatch, and of no use alone.\n", stderr);
        return 2;
    }
    int socket = dup(STDIN_FILENO);
    if (!freopen("/dev/null", "r", stdin)) /* for #include "/dev/stdin" */
        return 2;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit_resources();
    keep_heap();
    /* libclang would parse on a thread of its own with a small stack, and go on after a crash. */
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread;
    for (size_t size = LOWER_STACK_SIZE; size >= SMALLEST_STACK; size /= 2) /* less under a cap on memory */
        if (pthread_attr_setstacksize(&attributes, size) == 0 &&
            pthread_create(&thread, &attributes, serve, &socket) == 0)
            return pthread_join(thread, NULL);
    return 2;
}
