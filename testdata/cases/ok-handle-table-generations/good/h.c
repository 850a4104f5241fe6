#include "h.h"
#include <stdlib.h>

static struct {
    char *p;
    unsigned gen;
} slots[8];

unsigned blob_open(int size) {
    for (unsigned i = 0; i < 8; i++) {
        if (slots[i].gen & 1)
            continue;
        slots[i].p = malloc(size);
        return ++slots[i].gen << 3 | i;
    }
    return 0;
}

void blob_close(unsigned handle) {
    unsigned i = handle & 7;
    if (!handle || slots[i].gen != handle >> 3)
        return;
    free(slots[i].p);
    slots[i].gen++;
}
