#pragma once
#include <cstddef>

class Tensor {
public:
    explicit Tensor(std::size_t count);
    ~Tensor();
private:
    float *data_;
};
