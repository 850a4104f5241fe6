#include "text.h"
#include <stdlib.h>

static struct text empty = {1, ""};
struct text *text_new(const char *bytes) {
    if (!bytes[0]) { empty.references++; return &empty; }
    struct text *text = calloc(1, sizeof *text);
    if (!text) abort();
    text->references = 1;
    return text;
}
void text_unref(struct text *text) { if (--text->references == 0) free(text); }
