/* The probes: observers of what no allocator can see, linked only into the programs that `allocmatch reproduce` builds.
 * They keep notes about addresses, under one lock, and report through the runtime. */
#pragma once

#include "../heap.h"
#include "protocol.h"

#pragma GCC visibility push(hidden)

typedef enum {
    NOTE_OBJECT,     /* an object's lifetime; one for each class at the address */
    NOTE_EXPRESSION, /* an allocating new expression gave this address */
    NOTE_OPERATOR,   /* an operator new of the program returned it */
    NOTE_FUNCTION,   /* a flagged allocation function returned it */
    NOTE_HANDED,     /* a smart pointer may have taken it */
} NoteKind;

typedef struct {
    uintptr_t hidden_address;
    NoteKind kind;
    const char *name; /* of the type, operator or function */
    uint64_t time;    /* as am_tick; 0 in a fresh note */
    int flags;        /* of the new expression */
    size_t size;
    Site origin;
    Site end; /* where the object was destroyed or built over, or the block released */
    bool has_ended;
    bool is_on_stack;
    bool is_in_use; /* of NOTE_OPERATOR: its new expression was completed */
    int destructor_stage;
} Note;

/* As the instrumented assembly lays it out. */
typedef struct {
    int32_t kind, detail;
    const char *name;
} Hook;

/* Registers beyond a function's arguments hold whatever they held; a block is passed in one of the first few. */
enum { REGISTER_ARGUMENTS = 6, LEADING_ARGUMENTS = 3 };

/* A hook as it fires. */
typedef struct {
    const Hook *hook;
    uintptr_t arguments[REGISTER_ARGUMENTS], result, stack_pointer;
    const void *here;
    const void *caller; /* the call of the function that the hook is in or beside */
} Firing;

/* notes.c. Everything but am_lock needs the lock. */
bool am_lock(void); /* false if this thread is already inside the probes */
void am_unlock(void);
uint64_t am_tick(void);
Site am_site(const char *name, const void *caller);
/* `name` counts for NOTE_OBJECT alone. */
Note *am_find_note(uintptr_t address, NoteKind kind, const char *name);
Note *am_make_note(uintptr_t address, NoteKind kind, const char *name);
void am_drop_note(Note *note);
/* The note that follows `after`, or the first, among those from `start` to before `end`. */
Note *am_next_note(uintptr_t start, uintptr_t end, const Note *after);

/* names.c. The results live forever. */
const char *am_type_name(const char *mangled_pointer_type);
const char *am_function_name(const char *symbol);
/* NULL unless the symbol is a constructor's or destructor's. */
const char *am_class_name(const char *symbol);

/* objects.c */
void am_on_constructing(const Firing *firing);
void am_on_constructed(const Firing *firing);
void am_on_destroying(const Firing *firing);
void am_on_placed(const struct allocmatch_expression *expression, size_t count, uint64_t begun);
void am_on_storage_released(const Note *object, const Call *call);
const Note *am_find_placed(uintptr_t address);

/* hooks.c */
/* Reports with what is known of the address's hand-over. */
void am_report_at(uintptr_t address, Fault *fault);

#pragma GCC visibility pop
