/* The probes' notes, ordered by address so that a released block can take all of its own with it. */
#include "probes.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static struct {
    pthread_mutex_t lock;
    void *tree;
    uint64_t time;
} notes = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock_for_fork(void) {
    pthread_mutex_lock(&notes.lock);
}

static void unlock_after_fork(void) {
    pthread_mutex_unlock(&notes.lock);
}

__attribute__((constructor(101))) static void prepare_for_fork(void) {
    pthread_atfork(lock_for_fork, unlock_after_fork, unlock_after_fork);
}

bool am_lock(void) {
    if (am_is_busy)
        return false;
    am_is_busy = true;
    pthread_mutex_lock(&notes.lock);
    return true;
}

void am_unlock(void) {
    pthread_mutex_unlock(&notes.lock);
    am_is_busy = false;
}

uint64_t am_tick(void) {
    return ++notes.time;
}

Site am_site(const char *name, const void *caller) {
    return (Site){name, caller, am_capture_stack(caller)};
}

static int compare_notes(const void *left, const void *right) {
    const Note *a = left, *b = right;
    if (a->hidden_address != b->hidden_address)
        return hide(a->hidden_address) < hide(b->hidden_address) ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->kind == NOTE_OBJECT ? strcmp(a->name, b->name) : 0;
}

Note *am_find_note(uintptr_t address, NoteKind kind, const char *name) {
    Note key = {.hidden_address = hide(address), .kind = kind, .name = name};
    Note **found = tfind(&key, &notes.tree, compare_notes);
    return found ? *found : NULL;
}

Note *am_make_note(uintptr_t address, NoteKind kind, const char *name) {
    Note *note = am_find_note(address, kind, name);
    bool is_new = !note;
    note = is_new ? malloc(sizeof *note) : note;
    if (!note)
        abort();
    *note = (Note){.hidden_address = hide(address), .kind = kind, .name = name};
    if (is_new && !tsearch(note, &notes.tree, compare_notes))
        abort();
    return note;
}

void am_drop_note(Note *note) {
    if (note)
        tdelete(note, &notes.tree, compare_notes);
    free(note);
}

typedef struct {
    uintptr_t start;
    const Note *after;
    Note *nearest;
} Successor;

/* Never matches, so the search descends to a leaf, and passes the successor on its way. */
static int approach_successor(const void *key, const void *element) {
    Successor *search = (Successor *)key;
    const Note *note = element;
    if (search->after ? compare_notes(note, search->after) <= 0 : hide(note->hidden_address) < search->start)
        return 1;
    search->nearest = (Note *)note;
    return -1;
}

Note *am_next_note(uintptr_t start, uintptr_t end, const Note *after) {
    Successor search = {start, after, NULL};
    (void)tfind(&search, &notes.tree, approach_successor);
    return search.nearest && hide(search.nearest->hidden_address) < end ? search.nearest : NULL;
}
