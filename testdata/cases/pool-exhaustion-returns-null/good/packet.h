#pragma once
#include <cstddef>
#include <new>

void *pool_take();
void pool_give(void *slot);
struct Packet {
    static void *operator new(std::size_t) noexcept;
    static void operator delete(void *slot) { pool_give(slot); }
    char bytes[32] = {};
};
