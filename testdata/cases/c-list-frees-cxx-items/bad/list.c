#include "list.h"
#include <stddef.h>
#include <stdlib.h>

struct link { struct link *next; void *item; };
void list_init(struct list *list, void (*destroy)(void *)) { list->head = NULL; list->destroy = destroy; }
void list_push(struct list *list, void *item) {
    struct link *link = malloc(sizeof *link);
    if (!link) abort();
    *link = (struct link){list->head, item};
    list->head = link;
}
void list_clear(struct list *list) {
    while (list->head) {
        struct link *link = list->head;
        list->head = link->next;
        list->destroy(link->item);
        free(link);
    }
}
