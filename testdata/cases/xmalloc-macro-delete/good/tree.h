#pragma once
#include <cstddef>

extern "C" void *xcalloc(size_t count, size_t size);
#define XNEW(type) static_cast<type *>(xcalloc(1, sizeof(type)))
struct Tree { Tree *left, *right; int key; };
void tree_insert(Tree **root, int key);
void tree_destroy(Tree *root);
