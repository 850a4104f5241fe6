#pragma once
#include <stddef.h>

void *ctx_alloc(void *parent, size_t n);
void ctx_free(void *root);
