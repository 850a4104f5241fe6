#include "gif.h"
#include <stdlib.h>

static unsigned mono[2] = {0, 0xffffff};

void gif_read(struct gif *g, int colours) {
    if (colours)
        g->palette = calloc(colours, sizeof(unsigned));
    else
        g->palette = mono;
}

void gif_close(struct gif *g) {
    if (g->palette != mono)
        free(g->palette);
}
