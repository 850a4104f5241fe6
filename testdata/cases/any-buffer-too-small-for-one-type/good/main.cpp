// Corrected form of: a fixed buffer fits one of the types that a template puts in it, but not the other.
#include <new>

struct Any {
    alignas(double) char room[32];
    template <class T> void set(const T &value) { new (room) T(value); }
};
struct Quaternion { double w, x, y, z; };

int main() {
    Any any;
    any.set(1.0);
    any.set(Quaternion{1, 0, 0, 0});
}
