#include "font.h"
#include <tuple>

std::tuple<unsigned char *, int, int> rasterize(char c, int size) {
    int w = c == 'i' ? size / 3 : size;
    auto *bits = new unsigned char[w * size]();
    bits[0] = 255;
    return {bits, w, size};
}
