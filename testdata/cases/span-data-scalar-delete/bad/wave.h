#pragma once
#include <cstddef>
#include <span>

std::span<float> ramp(std::size_t n);
void discard(std::span<float> s);
