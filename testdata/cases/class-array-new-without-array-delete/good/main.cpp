// Corrected form of: a class has all of its operators but the array form of delete.
#include <cstddef>
#include <cstdlib>
#include <new>

struct Vertex {
    static void *take(std::size_t size) {
        if (void *block = std::malloc(size)) return block;
        throw std::bad_alloc();
    }
    static void *operator new(std::size_t size) { return take(size); }
    static void operator delete(void *block) { std::free(block); }
    static void *operator new[](std::size_t size) { return take(size); }
    static void operator delete[](void *block) { std::free(block); }
    float x, y;
};

int main() {
    delete new Vertex;
    delete[] new Vertex[3];
}
