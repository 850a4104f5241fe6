#pragma once
#include <cstddef>
#include <new>

struct Node {
    static void *operator new(std::size_t size);
    static void operator delete(void *block) { ::operator delete(block); }
    int depth = 0;
};
