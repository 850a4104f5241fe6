#include <stdlib.h>

struct obj {
    struct obj *all, *ref;
    int marked;
};
static struct obj *heap;

static struct obj *make(struct obj *ref) {
    struct obj *o = malloc(sizeof *o);
    if (!o)
        abort();
    *o = (struct obj){heap, ref, 0};
    return heap = o;
}

static void collect(struct obj *root) {
    for (; root && !root->marked; root = root->ref)
        root->marked = 1;
    for (struct obj **p = &heap; *p;) {
        struct obj *o = *p;
        if (o->marked) {
            o->marked = 0;
            p = &o->all;
        } else {
            *p = o->all;
            free(o);
        }
    }
}

int main(void) {
    make(NULL);
    collect(make(make(NULL)));
    collect(NULL);
}
