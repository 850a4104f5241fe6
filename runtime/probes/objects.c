/* Object lifetimes: a destructor that is skipped or doubled, and storage that does not suit what is placed in it. */
#include "probes.h"

#include <stdio.h>
#include <string.h>

enum { CONSTRUCTOR_DEPTH = 256, MOST_ELEMENTS = 4096, LARGEST_OVERLAP = 4096 };

/* The constructors under way. An exception leaves entries behind, which their stack pointers give away. */
static PER_THREAD struct {
    size_t depth;
    struct {
        uintptr_t stack_pointer, hidden_object;
    } entries[CONSTRUCTOR_DEPTH];
} constructing;

/* The flagged variable that this thread used last. */
static PER_THREAD struct {
    uintptr_t hidden_start;
    size_t size;
} storage;

static void leave_frames_below(uintptr_t stack_pointer) {
    while (constructing.depth > 0 && constructing.entries[constructing.depth - 1].stack_pointer < stack_pointer)
        constructing.depth--;
}

void am_on_constructing(const Firing *firing) {
    leave_frames_below(firing->stack_pointer + 1);
    if (constructing.depth == CONSTRUCTOR_DEPTH)
        return;
    constructing.entries[constructing.depth].stack_pointer = firing->stack_pointer;
    constructing.entries[constructing.depth++].hidden_object = hide(firing->arguments[0]);
}

/* If the object is already alive, the new expression that did this is about to say so. */
void am_on_constructed(const Firing *firing) {
    leave_frames_below(firing->stack_pointer);
    if (constructing.depth == 0 || constructing.entries[constructing.depth - 1].stack_pointer != firing->stack_pointer)
        return;
    uintptr_t address = hide(constructing.entries[--constructing.depth].hidden_object);
    const char *name = am_class_name(firing->hook->name);
    const Note *object = name ? am_find_note(address, NOTE_OBJECT, name) : NULL;
    if (name && (!object || object->has_ended))
        am_make_note(address, NOTE_OBJECT, name)->time = am_tick();
}

/* One destruction can pass several hooks, in rising stages: beside the call and in the callee, of the complete-object
 * destructor and then of the base-object one that it calls. */
void am_on_destroying(const Firing *firing) {
    const Hook *hook = firing->hook;
    const char *name = am_class_name(hook->name);
    if (!name)
        return;
    int stage = hook->detail & (ALLOCMATCH_IN_CALLEE | ALLOCMATCH_BASE_OBJECT);
    Note *object = am_find_note(firing->arguments[0], NOTE_OBJECT, name);
    if (!object)
        object = am_make_note(firing->arguments[0], NOTE_OBJECT, name);
    bool is_continued = object->has_ended && stage > object->destructor_stage;
    object->destructor_stage = stage;
    if (is_continued)
        return;
    Site site = hook->detail & ALLOCMATCH_KEEP_SITE ? am_site("destructor", firing->caller) : (Site){0};
    if (object->has_ended && site.caller) {
        Fault fault = {.origin = object->origin, .release = site, .earlier = object->end};
        am_describe(&fault, "double-destroy", "the destructor of '%s' runs a second time on the same object", name);
        am_report_at(firing->arguments[0], &fault);
    }
    object->has_ended = true;
    object->end = site;
}

static bool awaits_destructor(const Note *note) {
    const int wanted = ALLOCMATCH_PLACED | ALLOCMATCH_DESTRUCTOR | ALLOCMATCH_LIFETIMES;
    /* A virtual call into a prebuilt library passes no hook. */
    bool is_unseen = note->flags & ALLOCMATCH_VIRTUAL && strncmp(note->name, "std::", 5) == 0;
    return note->kind == NOTE_OBJECT && !note->has_ended && (note->flags & wanted) == wanted && !is_unseen;
}

static void report_undestroyed(const Note *object, Site release, const char *what_happens) {
    Fault fault = {.origin = object->origin, .release = release};
    am_describe(&fault, "placement-no-destructor", "the destructor of a '%s' has not run when its storage %s",
                object->name, what_happens);
    am_report(&fault);
}

void am_on_storage_released(const Note *object, const Call *call) {
    if (awaits_destructor(object))
        report_undestroyed(object, am_site(call->name, call->caller), "is released");
}

/* glibc lists every open stream, so without this none would ever count as lost. */
static void forget_streams(void) {
    extern FILE *libc_streams __asm__("_IO_list_all");
    fflush(NULL);
    while (libc_streams) {
        FILE *stream = libc_streams;
        libc_streams = stream->_chain;
        stream->_chain = NULL;
    }
}

/* Whether stack storage has gone is certain only once its frame has. */
void am_observe_exit(void) {
    if (am_runtime.options.leaks)
        forget_streams();
    if (!am_lock())
        return;
    uintptr_t live_stack = am_main_has_returned() ? UINTPTR_MAX : (uintptr_t)__builtin_frame_address(0);
    for (const Note *note = NULL; (note = am_next_note(0, UINTPTR_MAX, note));) {
        if (awaits_destructor(note) && note->end.caller)
            report_undestroyed(note, note->end, "is reused");
        else if (awaits_destructor(note) && note->is_on_stack && hide(note->hidden_address) < live_stack &&
                 (live_stack == UINTPTR_MAX || am_is_on_own_stack(hide(note->hidden_address))))
            report_undestroyed(note, (Site){0}, "goes out of scope");
    }
    am_unlock();
}

/* Looks at the older objects that a new one overlaps. */
static void check_reuse(uintptr_t address, const Note *fresh, uint64_t begun) {
    uintptr_t end = address + fresh->size;
    for (Note *old = NULL; (old = am_next_note(address - LARGEST_OVERLAP, end, old));) {
        uintptr_t start = hide(old->hidden_address);
        if (old->kind != NOTE_OBJECT || old->has_ended || old->time > begun)
            continue;
        if (start == address && strcmp(old->name, fresh->name) == 0) {
            if (fresh->flags & ALLOCMATCH_DESTRUCTOR && fresh->flags & ALLOCMATCH_LIFETIMES)
                report_undestroyed(old, fresh->origin, "is reused for another");
        } else if (awaits_destructor(old) && start + old->size > address) {
            /* The old one may be a container that holds the new one, and is yet to be destroyed. */
            old->end = fresh->origin;
        }
    }
}

void allocmatch_storage_used(const volatile void *start, unsigned long size) {
    storage.hidden_start = hide((uintptr_t)start);
    storage.size = size;
}

static void check_storage(const struct allocmatch_expression *expression, size_t size, const Note *fresh) {
    uintptr_t address = (uintptr_t)expression->pointer;
    Fault fault = {.origin = fresh->origin};
    Block block = {(char *)hide(storage.hidden_start), storage.size, 0, FAMILY_MALLOC, {0}};
    bool is_bounded = address - (uintptr_t)block.start < block.size ||
                      (!am_is_on_own_stack(address) && am_block_around((const char *)address, &block));
    size_t offset = address - (uintptr_t)block.start;
    if (is_bounded && offset + size > block.size) {
        fault.earlier = block.origin;
        am_describe(&fault, "placement-storage", "%zu bytes of '%s' are built at offset %zu in storage of %zu bytes",
                    size, fresh->name, offset, block.size);
    } else if (address % expression->alignment) {
        am_describe(&fault, "placement-storage", "a '%s', which needs alignment %lu, is built at an address with %zu",
                    fresh->name, expression->alignment, (size_t)(address & -address));
    }
    if (fault.rule)
        am_report(&fault);
}

void am_on_placed(const struct allocmatch_expression *expression, size_t count, uint64_t begun) {
    uintptr_t address = (uintptr_t)expression->pointer;
    Note fresh = {.kind = NOTE_OBJECT,
                  .name = am_type_name(expression->type),
                  .time = am_tick(),
                  .flags = expression->flags,
                  .size = expression->size,
                  .origin = am_site("placement new", expression->caller),
                  .is_on_stack = am_is_on_own_stack(address)};
    check_storage(expression, count * expression->size, &fresh);
    size_t tracked = expression->flags & ALLOCMATCH_DESTRUCTOR || count == 0 ? count : 1;
    for (size_t i = 0; i < tracked && i < MOST_ELEMENTS; i++, address += expression->size) {
        if (expression->flags & ALLOCMATCH_LIFETIMES)
            check_reuse(address, &fresh, begun);
        fresh.hidden_address = hide(address);
        *am_make_note(address, NOTE_OBJECT, fresh.name) = fresh;
    }
}

const Note *am_find_placed(uintptr_t address) {
    const Note *latest = NULL;
    for (const Note *note = NULL; (note = am_next_note(address, address + 1, note));)
        if (note->kind == NOTE_OBJECT && note->flags & ALLOCMATCH_PLACED && (!latest || note->time > latest->time))
            latest = note;
    return latest;
}
