#include "debug.h"
#include <cstddef>
#include <cstdio>
#include <new>

void *operator new(std::size_t size, const char *file, int line) { // expect: operator-pair
    std::printf("%s:%d: %zu bytes\n", file, line, size);
    return ::operator new(size);
}
