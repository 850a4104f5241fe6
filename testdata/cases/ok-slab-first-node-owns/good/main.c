#include <stdlib.h>

struct cell {
    struct cell *next;
    int first;
};

static struct cell *grow(struct cell *rest) {
    struct cell *slab = calloc(4, sizeof *slab);
    if (!slab)
        abort();
    slab[0].first = 1;
    for (int i = 0; i < 4; i++) {
        slab[i].next = rest;
        rest = &slab[i];
    }
    return rest;
}

static void drain(struct cell *c) {
    while (c) {
        struct cell *next = c->next;
        if (c->first)
            free(c);
        c = next;
    }
}

int main(void) {
    drain(grow(grow(NULL)));
}
