#include <stdint.h>
#include <stdlib.h>

struct node {
    uintptr_t link;
    int v;
};

static struct node *push(struct node *head, int v) {
    struct node *n = malloc(sizeof *n);
    if (!n)
        abort();
    n->v = v;
    n->link = (uintptr_t)head;
    if (head)
        head->link ^= (uintptr_t)n;
    return n;
}

int main(void) {
    struct node *h = push(push(push(NULL, 1), 2), 3);
    uintptr_t prev = 0;
    while (h) {
        struct node *next = (struct node *)(h->link ^ prev);
        prev = (uintptr_t)h;
        free(h);
        h = next;
    }
}
