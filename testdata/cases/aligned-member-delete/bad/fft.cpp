// posix_memalign fills a member through a cast of its address, and the destructor uses delete[].
#include "fft.h"
#include <cstdlib>
#include <new>

Fft::Fft(unsigned size) {
    if (posix_memalign(reinterpret_cast<void **>(&twiddles_), 32, size * sizeof(float)) != 0) throw std::bad_alloc();
}
Fft::~Fft() { delete[] twiddles_; } // expect: family-mismatch
