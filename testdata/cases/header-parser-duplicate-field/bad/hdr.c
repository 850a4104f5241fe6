#include "hdr.h"
#include <stdlib.h>
#include <string.h>

void header_set_title(struct header *h, const char *s) {
    h->title = strdup(s); // expect: leak
}

void header_clear(struct header *h) {
    free(h->title);
    h->title = NULL;
}
