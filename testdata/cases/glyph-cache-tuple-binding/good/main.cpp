#include "font.h"
#include <initializer_list>

int main() {
    int advance = 0;
    for (char c : {'h', 'i'}) {
        auto [bits, w, h] = rasterize(c, 12);
        if (bits[0] && h)
            advance += w;
        delete[] bits;
    }
    return advance == 0;
}
