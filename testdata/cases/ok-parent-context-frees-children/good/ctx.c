#include "ctx.h"
#include <stddef.h>
#include <stdlib.h>

struct hdr {
    struct hdr *child, *sibling;
};

void *ctx_alloc(void *parent, size_t n) {
    struct hdr *h = calloc(1, sizeof *h + n);
    if (!h)
        abort();
    if (parent) {
        struct hdr *p = (struct hdr *)parent - 1;
        h->sibling = p->child;
        p->child = h;
    }
    return h + 1;
}

void ctx_free(void *root) {
    struct hdr *h = (struct hdr *)root - 1;
    for (struct hdr *c = h->child, *n; c; c = n) {
        n = c->sibling;
        ctx_free(c + 1);
    }
    free(h);
}
