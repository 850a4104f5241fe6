#include <cstddef>
#include <cstdlib>
#include <new>

struct Tile {
    int id = 0;

    static void *operator new[](std::size_t n) noexcept {
        if (n > 4096) {
            return nullptr;
        }
        void *p = malloc(n);
        if (!p)
            abort();
        return p;
    }

    static void operator delete[](void *p) {
        free(p);
    }
};

int main(int argc, char **) {
    Tile *row = new Tile[argc * 600];
    if (!row)
        return 1;
    delete[] row;
}
