#include "vm.h"
#include <stddef.h>
#include <stdlib.h>

static void *heap(void *p, size_t n) {
    if (n)
        return realloc(p, n);
    free(p);
    return NULL;
}

static void *fixed(void *p, size_t n) {
    static char area[256];
    return n && n <= sizeof area ? area : NULL;
}

int main(void) {
    struct vm a = {heap}, b = {fixed};
    vm_grow(&a, 64);
    vm_grow(&a, 128);
    vm_grow(&b, 64);
    vm_close(&a);
    vm_close(&b);
    vm_close(&a);
}
