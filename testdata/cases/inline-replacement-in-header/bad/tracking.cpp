// The replaceable operator new is defined inline in a header.
#include "tracking.h"
#include <cstddef>
#include <cstdlib>
#include <new>

std::size_t allocated;
void *counted(std::size_t size) {
    allocated += size;
    if (void *block = std::malloc(size ? size : 1)) return block;
    throw std::bad_alloc();
}
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }
