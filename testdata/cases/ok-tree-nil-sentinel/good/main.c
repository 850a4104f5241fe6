#include <stdlib.h>

struct node {
    struct node *kid[2];
    int key;
};
static struct node nil = {{&nil, &nil}, 0};

static struct node *insert(struct node *t, int key) {
    if (t != &nil) {
        t->kid[key > t->key] = insert(t->kid[key > t->key], key);
        return t;
    }
    t = malloc(sizeof *t);
    if (!t)
        abort();
    *t = nil;
    t->key = key;
    return t;
}

static void destroy(struct node *t) {
    while (t->kid[0] != t) {
        struct node *right = t->kid[1];
        destroy(t->kid[0]);
        free(t);
        t = right;
    }
}

int main(void) {
    struct node *root = &nil;
    for (int i = 0; i < 5; i++)
        root = insert(root, i * 3 % 5);
    destroy(root);
}
