#pragma once
#include <cstddef>
#include <new>

enum MemTag { Render, Sound };

extern int tagged[2];

struct Tracked {
    static void *operator new(std::size_t n, MemTag t) {
        ++tagged[t];
        return ::operator new(n);
    }

    static void operator delete(void *p, MemTag) {
        ::operator delete(p);
    }

    static void operator delete(void *p) {
        ::operator delete(p);
    }
};
