/* New and delete expressions, which unlike the operators that they call know their types. */
#include "probes.h"

#include <string.h>

enum { SLOTS = 64 };

typedef struct {
    uint64_t begun;
    size_t count;
    bool has_yielded;
} Attempt;

static Attempt *attempt_at(int site) {
    static PER_THREAD Attempt attempts[SLOTS];
    return &attempts[(unsigned)site % SLOTS];
}

void allocmatch_new_begins(int site) {
    if (!am_lock())
        return;
    *attempt_at(site) = (Attempt){am_tick(), 1, false};
    am_unlock();
}

void allocmatch_new_counts(int site, unsigned long count) {
    attempt_at(site)->count = count;
}

/* An array's cookie lies between the operator's result and the expression's. */
static void mark_operator_in_use(uintptr_t address, size_t alignment) {
    const size_t cookies[] = {0, sizeof(size_t), alignment};
    for (size_t i = 0; i < sizeof cookies / sizeof *cookies; i++) {
        Note *note = am_find_note(address - cookies[i], NOTE_OPERATOR, NULL);
        if (note)
            note->is_in_use = true;
    }
}

void allocmatch_new_yields(int site, const struct allocmatch_expression *expression) {
    uintptr_t address = (uintptr_t)expression->pointer;
    Attempt *attempt = attempt_at(site);
    attempt->has_yielded = true;
    if (!address || !am_lock())
        return;
    mark_operator_in_use(address, expression->alignment);
    if (expression->flags & ALLOCMATCH_PLACED) {
        am_on_placed(expression, expression->flags & ALLOCMATCH_ARRAY ? attempt->count : 1, attempt->begun);
    } else {
        Note *note = am_make_note(address, NOTE_EXPRESSION, am_type_name(expression->type));
        note->flags = expression->flags;
        note->size = expression->size;
        note->time = am_tick();
        note->origin = am_site(expression->flags & ALLOCMATCH_ARRAY ? "new[]" : "new", expression->caller);
    }
    am_unlock();
}

/* If the constructor threw, the matching operator delete has by now had its turn. */
void allocmatch_new_ends(int site, const void *caller) {
    const Attempt *attempt = attempt_at(site);
    if (attempt->has_yielded || !am_lock())
        return;
    for (Note *note = NULL; (note = am_next_note(0, UINTPTR_MAX, note));) {
        if (note->kind != NOTE_OPERATOR || note->time < attempt->begun || note->is_in_use || note->has_ended)
            continue;
        Fault fault = {.origin = note->origin, .release = am_site("exception", caller)};
        am_describe(&fault, "operator-pair", "a constructor throws, and no operator delete gets the block from '%s'",
                    note->name);
        am_report(&fault);
    }
    am_unlock();
}

static void describe_wrong_delete(Fault *fault, const Note *made, const struct allocmatch_expression *expression) {
    const char *name = am_type_name(expression->type);
    int flags = expression->flags;
    bool is_array = flags & ALLOCMATCH_ARRAY;
    fault->origin = made->origin;
    if ((made->flags ^ flags) & ALLOCMATCH_ARRAY)
        am_describe(fault, "array-mismatch", "%s '%s' from '%s' is released by '%s'", is_array ? "one" : "an array of",
                    made->name, made->origin.name, fault->release.name);
    else if (strcmp(name, made->name) != 0 && (is_array || !(flags & ALLOCMATCH_VIRTUAL)))
        am_describe(fault, "type-mismatch", "%s '%s' is deleted through a pointer to '%s'%s",
                    is_array ? "an array of" : "an object of type", made->name, name,
                    is_array || flags & ALLOCMATCH_INCOMPLETE ? "" : ", which has no virtual destructor");
    else if (flags & ALLOCMATCH_INCOMPLETE && made->flags & ALLOCMATCH_DESTRUCTOR)
        am_describe(fault, "type-mismatch", "a '%s' is deleted where its type is incomplete, so no destructor runs",
                    name);
}

/* delete[] is about to read an element count from memory that holds none. */
static void describe_missing_count(Fault *fault, const struct allocmatch_expression *expression, const Note *placed) {
    const char *pointer = (const char *)expression->pointer;
    size_t cookie = expression->alignment > sizeof(size_t) ? expression->alignment : sizeof(size_t);
    uintptr_t bias = 0;
    Block block;
    if (am_find_note((uintptr_t)pointer - cookie, NOTE_OPERATOR, NULL))
        return;
    if (am_find_module(pointer, NULL, &bias)) {
        fault->origin = placed ? placed->origin : (Site){0};
        am_describe(fault, placed ? "placement-delete" : "non-heap-free", "'delete[]' is given static memory");
    } else if (am_block_around(pointer, &block) && pointer > block.start + cookie) {
        fault->origin = placed ? placed->origin : block.origin;
        am_describe(fault, placed ? "placement-delete" : "offset-free",
                    "'delete[]' is given a pointer %zu bytes into a block", (size_t)(pointer - block.start));
    }
}

/* The heap would see these too, if the program survived the destructors that run first. */
static void describe_doomed_delete(Fault *fault, const struct allocmatch_expression *expression) {
    uintptr_t address = (uintptr_t)expression->pointer;
    const Note *placed = am_find_placed(address);
    Block block;
    if (am_is_on_own_stack(address) && !am_find_note(address, NOTE_OPERATOR, NULL)) {
        fault->origin = placed ? placed->origin : (Site){0};
        am_describe(fault, placed ? "placement-delete" : "non-heap-free", "'%s' is given %s on the stack",
                    fault->release.name, placed ? "an object that was placed in storage" : "memory");
    } else if (am_released_block_at((const void *)address, &block, &fault->earlier) && block.start) {
        fault->origin = block.origin;
        am_describe(fault, "double-free", "'%s' is given a block that was already released", fault->release.name);
    } else if (expression->flags & ALLOCMATCH_ARRAY && expression->flags & ALLOCMATCH_DESTRUCTOR) {
        describe_missing_count(fault, expression, placed);
    }
}

void allocmatch_delete_begins(const struct allocmatch_expression *expression) {
    uintptr_t address = (uintptr_t)expression->pointer;
    if (!address || !am_lock())
        return;
    Fault fault = {.release = {expression->flags & ALLOCMATCH_ARRAY ? "delete[]" : "delete", expression->caller, NULL}};
    const Note *made = am_find_note(address, NOTE_EXPRESSION, NULL);
    const Note *placed = made ? am_find_placed(address) : NULL;
    /* An object that was placed here since has taken over the storage. */
    if (made && !(placed && placed->time > made->time && strcmp(placed->name, am_type_name(expression->type)) == 0))
        describe_wrong_delete(&fault, made, expression);
    else if (!made)
        describe_doomed_delete(&fault, expression);
    if (fault.rule)
        am_report_at(address, &fault);
    am_unlock();
}
