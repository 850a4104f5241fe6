// A replacement operator new returns malloc's result unchecked.
#include <cstddef>
#include <cstdlib>
#include <new>

void *operator new(std::size_t size) {
    return std::malloc(size ? size : 1); // expect: operator-contract
}
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }
