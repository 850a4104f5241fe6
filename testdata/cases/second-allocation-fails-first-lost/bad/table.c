// When the second allocation fails, the first is lost.
#include "table.h"
#include <stddef.h>
#include <stdlib.h>

struct table *table_new(size_t size) {
    struct table *table = malloc(sizeof *table); // expect: leak
    if (!table) return NULL;
    table->slots = calloc(size, sizeof *table->slots);
    if (!table->slots) {
        return NULL;
    }
    return table;
}
