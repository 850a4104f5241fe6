#include "clip.h"
#include <utility>

Clip::Clip(int frames) {
    data_ = new float[frames]; // expect: leak
}

Clip &Clip::operator=(Clip &&o) noexcept {
    if (this == &o)
        return *this;
    data_ = std::exchange(o.data_, nullptr);
    return *this;
}

Clip::~Clip() {
    delete[] data_;
}
