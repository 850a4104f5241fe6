// Corrected form of: a replacement operator new returns malloc's result unchecked.
#include <cstddef>
#include <cstdlib>
#include <new>

void *operator new(std::size_t size) {
    if (void *block = std::malloc(size ? size : 1)) return block;
    throw std::bad_alloc();
}
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }
