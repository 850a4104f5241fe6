#include "debug.h"
#include <cstddef>
#include <cstdio>
#include <new>

void *operator new(std::size_t size, const char *file, int line) {
    std::printf("%s:%d: %zu bytes\n", file, line, size);
    return ::operator new(size);
}
void operator delete(void *block, const char *, int) noexcept { ::operator delete(block); }
