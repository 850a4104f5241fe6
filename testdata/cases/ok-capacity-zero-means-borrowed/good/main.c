#include <stddef.h>
#include <stdlib.h>

struct buf {
    char *p;
    size_t len, cap;
};

static char empty[1];

static void add(struct buf *b, char c) {
    if (b->len + 2 > b->cap) {
        size_t cap = b->len * 2 + 16;
        b->p = realloc(b->cap ? b->p : NULL, cap);
        if (!b->p)
            abort();
        b->cap = cap;
    }
    b->p[b->len++] = c;
    b->p[b->len] = 0;
}

static void release(struct buf *b) {
    if (b->cap)
        free(b->p);
    *b = (struct buf){empty, 0, 0};
}

int main(int argc, char **argv) {
    struct buf b = {empty, 0, 0};
    for (int i = 1; i < argc; i++)
        add(&b, argv[i][0]);
    release(&b);
    release(&b);
}
