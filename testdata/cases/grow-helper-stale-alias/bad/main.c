#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct text {
    char *data;
    size_t cap;
};

static void reserve(struct text *t, size_t n) {
    if (n <= t->cap)
        return;
    char *p = calloc(n, 1);
    if (!p)
        abort();
    memcpy(p, t->data, t->cap);
    free(t->data);
    t->data = p;
    t->cap = n;
}

int main(void) {
    char *first = calloc(16, 1);
    if (!first)
        return 1;
    struct text t = {first, 16};
    reserve(&t, 64);
    free(first); // expect: double-free
    free(t.data);
}
