#include "vec.h"
#include <stdlib.h>

void vec_add(struct vec *v, void *p) {
    if (v->n == 8)
        abort();
    v->items[v->n++] = p;
}

void vec_clear(struct vec *v) {
    for (int i = 0; v->drop && i < v->n; i++)
        v->drop(v->items[i]);
    v->n = 0;
}
