#include <stddef.h>
#include <stdlib.h>

struct link {
    struct link *next;
};

struct conn {
    int fd;
    struct link all, idle;
};

#define OWNER(p, m) ((struct conn *)((char *)(p) - offsetof(struct conn, m)))

static void push(struct link *head, struct link *l) {
    l->next = head->next;
    head->next = l;
}

int main(void) {
    struct link all = {0}, idle = {0};
    int sum = 0;
    for (int i = 0; i < 4; i++) {
        struct conn *c = malloc(sizeof *c);
        if (!c)
            abort();
        c->fd = i;
        push(&all, &c->all);
        if (i & 1)
            push(&idle, &c->idle);
    }
    for (struct link *l = idle.next; l; l = l->next)
        sum += OWNER(l, idle)->fd;
    for (struct link *l = all.next, *n; l; l = n) {
        n = l->next;
        free(OWNER(l, all));
    }
    return sum != 4;
}
