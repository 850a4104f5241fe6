#include <cstddef>
#include <cstdlib>
#include <new>

static std::size_t used;

void *operator new(std::size_t n) {
    if (used + n > (64u << 20)) {
        return nullptr; // expect: operator-contract
    }
    used += n;
    void *p = malloc(n ? n : 1);
    if (!p)
        throw std::bad_alloc();
    return p;
}

void operator delete(void *p) noexcept {
    free(p);
}

void operator delete(void *p, std::size_t) noexcept {
    free(p);
}
