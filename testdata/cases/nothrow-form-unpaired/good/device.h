#pragma once
#include <cstddef>
#include <cstdlib>
#include <new>

struct Device {
    static void *operator new(std::size_t size, const std::nothrow_t &) noexcept { return std::malloc(size); }
    static void operator delete(void *block, const std::nothrow_t &) noexcept { std::free(block); }
    static void operator delete(void *block) noexcept { std::free(block); }
    explicit Device(int port);
};
Device *open_device(int port);
