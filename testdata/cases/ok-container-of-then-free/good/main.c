// Entries are linked by an embedded node and freed through container_of.
#include <stddef.h>
#include <stdlib.h>

#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
struct node { struct node *next, *previous; };
struct job { int id; struct node node; };

static void link_after(struct node *head, struct node *node) {
    *node = (struct node){head->next, head};
    head->next->previous = node;
    head->next = node;
}

int main(void) {
    struct node jobs = {&jobs, &jobs};
    for (int id = 0; id < 3; id++) {
        struct job *job = malloc(sizeof *job);
        if (!job) abort();
        link_after(&jobs, &job->node);
    }
    for (struct node *node = jobs.next, *next; node != &jobs; node = next) {
        next = node->next;
        free(container_of(node, struct job, node));
    }
    return 0;
}
