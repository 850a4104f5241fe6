#include <stdlib.h>

struct seg {
    struct seg *next;
    int length;
};

static struct seg *prepend(struct seg *next, int length) {
    struct seg *s = malloc(sizeof *s);
    if (!s)
        abort();
    s->next = next;
    s->length = length;
    return s;
}

static void path_free(struct seg *s) {
    while (s) {
        struct seg *n = s->next;
        free(s);
        s = n;
    }
}

int main(void) {
    struct seg *path = prepend(prepend(NULL, 3), 4);
    path_free(path);
}
