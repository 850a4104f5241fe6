/* Start-up and exit: the options, and how much of the program's allocation passes through the runtime. */
#include "heap.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Runtime am_runtime;
PER_THREAD bool am_is_busy;

static size_t number_option(const char *name, size_t otherwise) {
    const char *text = secure_getenv(name);
    return text && *text ? strtoul(text, NULL, 10) : otherwise;
}

/* Copied, because programs write over their environment. */
static void text_option(const char *name, char *value, size_t size) {
    const char *text = secure_getenv(name);
    *stpncpy(value, text ? text : "", size - 1) = '\0';
}

static void read_options(Options *options) {
    enum { PROBED_QUARANTINE = 1 << 14 };
    bool is_probed = am_observe_release != NULL;
    text_option("ALLOCMATCH_LOG", options->log, sizeof options->log);
    text_option("ALLOCMATCH_TRACE", options->trace, sizeof options->trace);
    text_option("ALLOCMATCH_SUPPRESS", options->suppress, sizeof options->suppress);
    options->leaks = number_option("ALLOCMATCH_LEAKS", 0);
    options->stacks = number_option("ALLOCMATCH_STACKS", is_probed);
    options->guards = number_option("ALLOCMATCH_GUARDS", is_probed);
    options->fill = number_option("ALLOCMATCH_FILL", 0);
    options->abort = number_option("ALLOCMATCH_ABORT", 0);
    options->ignore_sizes = number_option("ALLOCMATCH_IGNORE_SIZES", 0);
    options->sites = number_option("ALLOCMATCH_SITES", 0);
    options->quarantine = number_option("ALLOCMATCH_QUARANTINE", is_probed ? PROBED_QUARANTINE : 0);
    options->fail = number_option("ALLOCMATCH_FAIL", 0);
}

bool am_is_replaced(const void *resolved, const void *own) {
    if (resolved == own)
        return false;
    /* Where a position-dependent program takes a function's address, that address is a stub of its own. */
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    return !dladdr1(resolved, &info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol || symbol->st_shndx != SHN_UNDEF;
}

/* Libraries allocate before any constructor of ours runs, so the first allocation starts the runtime. That is before
 * there can be a second thread, since making one allocates. */
void am_start(void) {
    if (LIKELY(am_runtime.is_started) || !environ)
        return;
    am_runtime.is_started = true;
    const Options *options = &am_runtime.options;
    read_options(&am_runtime.options);
    am_runtime.malloc_is_replaced = am_malloc_is_replaced();
    am_runtime.replaced_operators = am_find_replaced_operators ? am_find_replaced_operators() : 0;
    am_runtime.is_plain = !am_runtime.malloc_is_replaced && !am_runtime.replaced_operators && !*options->trace &&
                          !options->leaks && !options->stacks && !options->guards && !options->fill &&
                          !options->sites && !options->quarantine && !options->fail;
}

static void report_blind_spots(void) {
    if (am_runtime.malloc_is_replaced) {
        am_report_notice("has a malloc of its own, from another allocator, a sanitizer or a static C library, so the "
                         "runtime cannot see its allocations",
                         true);
        return;
    }
    if (am_runtime.replaced_operators)
        am_report_notice("defines its own operator new or delete, so the runtime cannot see which form it uses; other "
                         "faults are still reported",
                         false);
#ifndef ALLOCMATCH_STATIC
    /* Only glibc has this function, so it shows whether the next malloc in line is glibc's. */
    Dl_info next, libc;
    if (dladdr(dlsym(RTLD_NEXT, "malloc"), &next) && dladdr(dlsym(RTLD_NEXT, "gnu_get_libc_version"), &libc) &&
        next.dli_fbase != libc.dli_fbase)
        am_report_notice("is linked with another allocator or a sanitizer; the runtime takes the place of its malloc "
                         "and operators, but cannot see calls of its own interface",
                         false);
#endif
}

/* glibc passes constructors the arguments of main. The priority puts these around those of a statically linked program.
 */
__attribute__((constructor(101))) static void begin(int count, char **arguments) {
    (void)count;
    am_start();
    am_is_busy = true;
    if (am_runtime.options.stacks || am_runtime.options.leaks)
        am_enable_stacks();
    am_report_start(arguments);
    report_blind_spots();
    am_is_busy = false;
}

__attribute__((destructor(101))) static void end(void) {
    if (am_observe_exit)
        am_observe_exit();
    if (am_runtime.options.leaks)
        am_report_leaks();
}
