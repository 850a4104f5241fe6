#include "vm.h"
#include <stddef.h>

void vm_grow(struct vm *v, size_t n) {
    char *p = v->mem(v->stack, n);
    if (p)
        v->stack = p;
}

void vm_close(struct vm *v) {
    v->stack = v->mem(v->stack, 0);
}
