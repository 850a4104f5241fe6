#include "frame.h"
#include <cstdlib>

Frame::Frame() : data_(std::malloc(64)) {}
Frame::Frame(Frame &&other) noexcept : data_(other.data_) {}
Frame::~Frame() { std::free(data_); } // expect: double-free
