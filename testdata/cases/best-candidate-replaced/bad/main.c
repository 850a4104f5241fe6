#include <stdlib.h>

struct trial {
    int size;
    char *bytes;
};

static struct trial compress(int level) {
    struct trial t = {100 - level * 7, NULL};
    t.bytes = calloc(t.size, 1); // expect: leak
    return t;
}

int main(void) {
    struct trial best = compress(1);
    for (int level = 2; level < 5; level++) {
        struct trial t = compress(level);
        if (t.size < best.size) {
            best = t;
        } else {
            free(t.bytes);
        }
    }
    free(best.bytes);
}
