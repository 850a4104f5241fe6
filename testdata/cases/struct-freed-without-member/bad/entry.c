#include "entry.h"
#include <stdlib.h>
#include <string.h>

struct entry *entry_new(const char *key) {
    struct entry *entry = calloc(1, sizeof *entry);
    if (!entry) abort();
    entry->key = strdup(key); // expect: leak
    return entry;
}
void entry_free(struct entry *entry) {
    free(entry);
}
