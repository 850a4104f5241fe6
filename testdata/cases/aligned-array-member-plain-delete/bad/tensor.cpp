// A float array from aligned new[] is kept in a member and released with plain delete[].
#include "tensor.h"
#include <cstddef>
#include <new>

Tensor::Tensor(std::size_t count) : data_(new (std::align_val_t(64)) float[count]) {}
Tensor::~Tensor() { delete[] data_; } // expect: operator-mismatch
