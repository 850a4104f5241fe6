// An object is placed in a plain char buffer at the address that std::align finds.
#include <cstddef>
#include <memory>
#include <new>

struct alignas(32) Lanes { float values[8] = {}; };

int main() {
    char bytes[sizeof(Lanes) + alignof(Lanes)];
    void *at = bytes;
    std::size_t room = sizeof bytes;
    if (!std::align(alignof(Lanes), sizeof(Lanes), at, room)) return 1;
    return (new (at) Lanes)->values[0] != 0;
}
