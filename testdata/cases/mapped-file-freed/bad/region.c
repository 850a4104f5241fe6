// A region from mmap is released with free.
#include "region.h"
#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
int region_map(struct region *region, size_t size) {
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) return -1;
    *region = (struct region){base, size};
    return 0;
}
void region_drop(struct region *region) {
    free(region->base); // expect: family-mismatch
}
