#include "md.h"
#include <stdlib.h>

struct digest *digest_init(struct digest *d) {
    int fresh = d == NULL;
    if (fresh && !(d = malloc(sizeof *d)))
        return NULL;
    d->on_heap = fresh;
    d->state = calloc(64, 1);
    return d;
}

void digest_end(struct digest *d) {
    if (!d)
        return;
    free(d->state);
    if (d->on_heap)
        free(d);
}
