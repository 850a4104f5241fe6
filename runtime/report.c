/* What the runtime writes: faults as text on standard error or as JSON lines in a log, and the trace.
 *
 * Each record is one appending write to a file that is opened for it, so records stay whole among threads and
 * processes, and a program that closes or reuses descriptors loses nothing. Addresses are written as module and
 * offset; turning them into source lines is left to the reader. */
#include "heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RECORD_SIZE = 1 << 20, SEEN_SLOTS = 1 << 16, SEEN_PROBES = 64 };

/* Mapped rather than allocated, since the heap may be what is broken. */
typedef struct {
    size_t length;
    bool was_busy;
    int saved_errno;
    char path[PATH_MAX];
    char text[RECORD_SIZE];
} Record;

static Record *begin_record(void) {
    int saved_errno = errno;
    Record *record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (record == MAP_FAILED)
        return NULL;
    record->saved_errno = saved_errno;
    record->was_busy = am_is_busy;
    am_is_busy = true;
    return record;
}

/* An empty path is standard error, as is a file that cannot be opened. */
static void end_record(Record *record, const char *path) {
    long file = *path && record->length ? open_directly(path, O_WRONLY | O_APPEND | O_CREAT) : -1;
    while (syscall(SYS_write, file < 0 ? STDERR_FILENO : file, record->text, record->length) < 0 && errno == EINTR) {
    }
    if (file >= 0)
        syscall(SYS_close, file);
    am_is_busy = record->was_busy;
    int saved_errno = record->saved_errno;
    munmap(record, sizeof *record);
    errno = saved_errno;
}

__attribute__((format(printf, 2, 3))) static void put(Record *record, const char *format, ...) {
    size_t room = RECORD_SIZE - record->length;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(record->text + record->length, room, format, arguments);
    va_end(arguments);
    if (length > 0 && (size_t)length < room)
        record->length += (size_t)length;
}

static void put_string(Record *record, const char *text, size_t limit) {
    put(record, "\"");
    for (size_t i = 0; i < limit && text[i]; i++) {
        unsigned char byte = (unsigned char)text[i];
        put(record, byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
    }
    put(record, "\"");
}

static size_t depth_of(const Site *site) {
    return site->stack ? site->stack->depth : site->caller != NULL;
}

/* A return address may already belong to the next line; the byte before it is part of the call. */
static const char *frame_of(const Site *site, size_t index) {
    return (const char *)(site->stack ? site->stack->frames[index] : site->caller) - 1;
}

/* Leaves the module's path in the record. */
static uintptr_t locate(Record *record, const void *address) {
    uintptr_t bias = 0;
    if (!am_find_module(address, record->path, &bias))
        *record->path = '\0';
    return (uintptr_t)address - bias;
}

static void put_json_site(Record *record, const char *key, const Site *site) {
    if (!site->caller)
        return;
    put(record, ",\"%s\":{\"name\":", key);
    put_string(record, site->name ? site->name : "", PATH_MAX);
    put(record, ",\"stack\":[");
    for (size_t i = 0; i < depth_of(site); i++) {
        put(record, "%s[%zu,", i ? "," : "", locate(record, frame_of(site, i)));
        put_string(record, record->path, PATH_MAX);
        put(record, "]");
    }
    put(record, "]}");
}

static void put_text_site(Record *record, const char *title, const Site *site) {
    if (site->caller)
        put(record, "  %s:\n", title);
    for (size_t i = 0; i < depth_of(site); i++) {
        uintptr_t offset = locate(record, frame_of(site, i));
        put(record, "    #%zu %s+0x%zx\n", i, record->path, offset);
    }
}

static void put_fault(Record *record, const Fault *fault) {
    if (!*am_runtime.options.log) {
        put(record, "allocmatch[%d]: %s [%s]\n", getpid(), fault->message, fault->rule);
        put_text_site(record, "here", &fault->release);
        put_text_site(record, "earlier", &fault->earlier);
        put_text_site(record, "handed over", &fault->handed);
        put_text_site(record, "origin", &fault->origin);
        return;
    }
    put(record, "{\"event\":\"fault\",\"rule\":\"%s\",\"survivable\":%s,\"wrong_size\":%s,\"message\":", fault->rule,
        fault->is_survivable ? "true" : "false", fault->is_wrong_size ? "true" : "false");
    put_string(record, fault->message, sizeof fault->message);
    put_json_site(record, "origin", &fault->origin);
    put_json_site(record, "release", &fault->release);
    put_json_site(record, "earlier", &fault->earlier);
    put_json_site(record, "handed", &fault->handed);
    put(record, "}\n");
}

/* ---- Which faults are reported ---- */

/* If the table fills up, the rest are reported every time. */
static bool is_first_time(uint64_t key) {
    static _Atomic uint64_t seen[SEEN_SLOTS];
    key = key * 0x9e3779b97f4a7c15U | 1;
    for (size_t i = 0; i < SEEN_PROBES; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&seen[((key >> 48) + i) % SEEN_SLOTS], &found, key))
            return true;
        if (found == key)
            return false;
    }
    return true;
}

/* A log's reader tells apart the callers of a shared helper such as std::default_delete, if it has their stacks. */
static uint64_t key_of(const Fault *fault) {
    const Site *sites[] = {&fault->origin, &fault->release, &fault->earlier, &fault->handed};
    uint64_t key = (uintptr_t)fault->rule;
    for (size_t i = 0; i < sizeof sites / sizeof *sites; i++) {
        bool by_stack = sites[i]->stack && *am_runtime.options.log;
        key = key * 0x100000001b3U + (by_stack ? (uintptr_t)sites[i]->stack : (uintptr_t)sites[i]->caller);
    }
    return key;
}

static bool function_matches(const char *pattern, const void *address) {
    Dl_info info;
    if (!dladdr(address, &info) || !info.dli_sname)
        return false;
    char *name = cxx_demangle ? cxx_demangle(info.dli_sname, NULL, NULL, NULL) : NULL;
    if (name)
        *strchrnul(name, '(') = '\0';
    bool matches = fnmatch(pattern, name ? name : info.dli_sname, 0) == 0;
    free(name);
    return matches;
}

static bool site_matches(Record *record, const char *kind, const char *pattern, const Site *site) {
    if (strcmp(kind, "module") == 0 && site->caller) {
        locate(record, frame_of(site, 0));
        return fnmatch(pattern, strchr(pattern, '/') ? record->path : basename(record->path), 0) == 0;
    }
    for (size_t i = 0; strcmp(kind, "function") == 0 && i < depth_of(site); i++)
        if (function_matches(pattern, frame_of(site, i)))
            return true;
    return false;
}

/* The option is a list such as "rule:leak;module:libold.so*;function:Parser::*". */
static bool is_suppressed(Record *record, const Fault *fault) {
    char *rest = strcpy(record->text, am_runtime.options.suppress); // NOLINT(clang-analyzer-security.*): it is shorter
    while (rest) {
        char *pattern = strsep(&rest, ";");
        const char *kind = strsep(&pattern, ":");
        if (pattern && ((strcmp(kind, "rule") == 0 && fnmatch(pattern, fault->rule, 0) == 0) ||
                        site_matches(record, kind, pattern, &fault->release) ||
                        site_matches(record, kind, pattern, &fault->origin)))
            return true;
    }
    return false;
}

/* ---- Records ---- */

void allocmatch_fault(const char *rule, const char *message) {
    __asm__ volatile("" : : "r"(rule), "r"(message) : "memory");
}

void am_describe(Fault *fault, const char *rule, const char *format, ...) {
    fault->rule = rule;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
}

void am_report(Fault *fault) {
    const Options *options = &am_runtime.options;
    Site *release = &fault->release;
    if (am_observe_fault && fault->call && !am_is_busy)
        am_observe_fault(fault);
    if (options->stacks && release->caller && !release->stack)
        release->stack = am_capture_stack(release->caller);
    if (!is_first_time(key_of(fault)))
        return;
    if (release->caller && !release->stack) {
        am_enable_stacks();
        release->stack = am_capture_stack(release->caller);
    }
    Record *record = begin_record();
    if (!record)
        return;
    bool is_wanted = !is_suppressed(record, fault);
    if (is_wanted)
        put_fault(record, fault);
    end_record(record, options->log);
    if (is_wanted)
        allocmatch_fault(fault->rule, fault->message);
    if (is_wanted && options->abort)
        abort();
}

void am_report_start(char **arguments) {
    enum { MOST_ARGUMENTS = 32 };
    Record *record = *am_runtime.options.log ? begin_record() : NULL;
    if (!record)
        return;
    put(record, "{\"event\":\"start\",\"program\":");
    put_string(record, realpath("/proc/self/exe", record->path) ? record->path : "", PATH_MAX);
    put(record, ",\"directory\":");
    put_string(record, getcwd(record->path, PATH_MAX) ? record->path : "", PATH_MAX);
    /* The arguments are there to repeat the run, so it is all of them or none. */
    size_t count = 0;
    while (arguments[count] && count < MOST_ARGUMENTS && strlen(arguments[count]) < PATH_MAX)
        count++;
    if (am_runtime.options.sites && !arguments[count]) {
        put(record, ",\"arguments\":[");
        for (size_t i = 0; i < count; i++) {
            put(record, "%s", i ? "," : "");
            put_string(record, arguments[i], PATH_MAX);
        }
        put(record, "]");
    }
    put(record, "}\n");
    end_record(record, am_runtime.options.log);
}

void am_report_notice(const char *message, bool is_blind) {
    Record *record = begin_record();
    if (!record)
        return;
    if (*am_runtime.options.log) {
        put(record, "{\"event\":\"notice\",\"blind\":%s,\"message\":\"%s\",\"program\":", is_blind ? "true" : "false",
            message);
        put_string(record, realpath("/proc/self/exe", record->path) ? record->path : "", PATH_MAX);
        put(record, "}\n");
    } else {
        put(record, "allocmatch[%d]: %s %s\n", getpid(), program_invocation_short_name, message);
    }
    end_record(record, am_runtime.options.log);
}

void am_report_reached(const void *caller) {
    if (!*am_runtime.options.log || am_is_busy || !is_first_time((uintptr_t)caller))
        return;
    Site site = {NULL, caller, am_capture_stack(caller)};
    Record *record = begin_record();
    if (!record)
        return;
    put(record, "{\"event\":\"reached\"");
    put_json_site(record, "release", &site);
    put(record, "}\n");
    end_record(record, am_runtime.options.log);
}

void am_trace(const Call *call, const void *pointer, const Block *released) {
    Record *record = call->family == FAMILY_MALLOC || am_is_busy ? NULL : begin_record();
    if (!record)
        return;
    put(record, "[%d] %s%s address=%#zx", gettid(), call->name, call->is_nothrow ? " nothrow" : "", (uintptr_t)pointer);
    if (call->size != NO_SIZE)
        put(record, " size=%zu", call->size);
    if (call->alignment)
        put(record, " alignment=%zu", call->alignment);
    /* The compiler writes the cookie after operator new[] returns, and passes a size only for an array that has one. */
    size_t count = 0, cookie = released && call->size != NO_SIZE ? am_find_cookie(released, &count) : 0;
    if (cookie)
        put(record, " cookie=%zu count=%zu", cookie, count);
    uintptr_t offset = locate(record, (const char *)call->caller - 1);
    put(record, " from %s+0x%zx\n", record->path, offset);
    end_record(record, strcmp(am_runtime.options.trace, "-") == 0 ? "" : am_runtime.options.trace);
}
