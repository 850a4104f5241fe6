#pragma once
#include <cstddef>
#include <cstdlib>
#include <new>

struct Body {
    static void *operator new(std::size_t size) { // expect: operator-pair
        if (void *block = std::aligned_alloc(64, (size + 63) / 64 * 64)) return block;
        throw std::bad_alloc();
    }
    float position[4];
};
