#include <stddef.h>
#include <stdlib.h>

void *xcalloc(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) exit(1);
    return block;
}
