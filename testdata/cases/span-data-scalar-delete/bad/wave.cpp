#include "wave.h"
#include <cstddef>
#include <span>

std::span<float> ramp(std::size_t n) {
    std::span<float> s(new float[n], n);
    float v = 0;
    for (float &x : s)
        x = v++;
    return s;
}

void discard(std::span<float> s) {
    delete s.data(); // expect: array-mismatch
}
