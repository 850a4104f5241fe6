#pragma once
#include <tuple>

std::tuple<unsigned char *, int, int> rasterize(char c, int size);
