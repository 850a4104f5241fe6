// A fixed buffer fits one of the types that a template puts in it, but not the other.
#include <new>

struct Any {
    alignas(double) char room[16];
    template <class T> void set(const T &value) { new (room) T(value); } // expect: placement-storage
};
struct Quaternion { double w, x, y, z; };

int main() {
    Any any;
    any.set(1.0);
    any.set(Quaternion{1, 0, 0, 0});
}
