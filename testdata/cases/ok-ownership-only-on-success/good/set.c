#include "set.h"
#include <stdlib.h>

int set_add(struct set *set, char *item) {
    if (set->size == 2) return -1;
    set->items[set->size++] = item;
    return 0;
}
void set_clear(struct set *set) { while (set->size > 0) free(set->items[--set->size]); }
