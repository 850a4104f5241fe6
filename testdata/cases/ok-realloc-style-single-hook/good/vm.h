#pragma once
#include <stddef.h>

struct vm {
    void *(*mem)(void *, size_t);
    char *stack;
};

void vm_grow(struct vm *v, size_t n);
void vm_close(struct vm *v);
