#include "dec.h"
#include <memory>

struct Icon {
    std::shared_ptr<unsigned char[]> pixels;

    bool load(int side) {
        unsigned char *raw;
        if (decode(side, &raw) != 0)
            return false;
        pixels.reset(raw); // expect: family-mismatch
        return true;
    }
};

int main() {
    Icon i;
    return !i.load(16);
}
