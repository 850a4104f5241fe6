// Corrected form of: a release helper always uses the aligned form, but small alignments were allocated with the plain one.
#include <cstddef>
#include <new>

static void *acquire(std::size_t size, std::size_t alignment) {
    if (alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(size, std::align_val_t(alignment));
    return ::operator new(size);
}

static void release(void *block, std::size_t alignment) {
    if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator delete(block);
    ::operator delete(block, std::align_val_t(alignment));
}

int main() {
    release(acquire(256, 64), 64);
    release(acquire(24, 8), 8);
}
