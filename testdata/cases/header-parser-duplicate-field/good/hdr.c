#include "hdr.h"
#include <stdlib.h>
#include <string.h>

void header_set_title(struct header *h, const char *s) {
    free(h->title);
    h->title = strdup(s);
}

void header_clear(struct header *h) {
    free(h->title);
    h->title = NULL;
}
