/* A block that has been written to cannot turn out to be null later. */
#include <stdlib.h>
#include <string.h>

struct note {
    char *text;
};

void keep(struct note *note);

static struct note *note_new(const char *text) {
    struct note *note = malloc(sizeof *note);
    note->text = strdup(text);
    return note;
}

void add_note(const char *text) {
    struct note *note = note_new(text);
    if (note)
        keep(note);
}
