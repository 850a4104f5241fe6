#include <cstddef>
#include <new>
#include <vector>

static int live;

struct Bullet {
    float x = 0;

    static void *operator new(std::size_t n) {
        ++live;
        return ::operator new(n + 16);
    }

    static void operator delete(void *p) {
        --live;
        ::operator delete(p);
    }
};

template <class T> void retire(T *p) {
    ::delete p; // expect: operator-mismatch
}

int main() {
    std::vector<Bullet *> shots{new Bullet, new Bullet};
    for (Bullet *b : shots)
        retire(b);
    return live;
}
