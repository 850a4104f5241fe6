#include "plane.h"
#include <stdlib.h>

enum { BORDER = 16, WIDTH = 64 };

void plane_init(struct plane *p) {
    p->stride = WIDTH + 2 * BORDER;
    p->origin = calloc(p->stride, 8);
    if (!p->origin)
        abort();
    p->origin += BORDER;
}

void plane_done(struct plane *p) {
    free(p->origin - BORDER);
}
