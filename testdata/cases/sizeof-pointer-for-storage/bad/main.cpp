// Storage is sized for the pointer, not for the object.
#include <cstdlib>
#include <new>

struct Bounds { double low = 0, high = 1, step = 0.1; };

int main() {
    Bounds *bounds;
    void *room = std::malloc(sizeof bounds);
    if (!room) return 1;
    bounds = new (room) Bounds; // expect: placement-storage
    std::free(bounds);
}
