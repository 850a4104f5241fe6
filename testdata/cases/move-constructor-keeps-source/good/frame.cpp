#include "frame.h"
#include <cstdlib>
#include <utility>

Frame::Frame() : data_(std::malloc(64)) {}
Frame::Frame(Frame &&other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
Frame::~Frame() { std::free(data_); }
