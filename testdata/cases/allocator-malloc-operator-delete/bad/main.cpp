// A container's allocator takes from calloc and gives back to operator delete.
#include <cstddef>
#include <cstdlib>
#include <list>
#include <new>

template <class T> struct Zeroing {
    using value_type = T;
    Zeroing() = default;
    template <class U> Zeroing(const Zeroing<U> &) {}
    T *allocate(std::size_t count) {
        if (void *block = std::calloc(count, sizeof(T))) return static_cast<T *>(block);
        throw std::bad_alloc();
    }
    void deallocate(T *block, std::size_t) { ::operator delete(block); } // expect: family-mismatch
    bool operator==(const Zeroing &) const { return true; }
    bool operator!=(const Zeroing &) const { return false; }
};

int main() {
    std::list<int, Zeroing<int>> numbers{1, 2};
    return numbers.size() != 2;
}
