// Two buffers trade places, and one of them is released with scalar delete.
#include "screen.h"
#include <utility>

void Screen::flip() {
    std::swap(front_, back_);
    if (!back_) back_ = new short[cells_];
}
Screen::~Screen() {
    delete[] back_;
    delete front_; // expect: array-mismatch
}
