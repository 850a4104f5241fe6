#include "tex.h"

Texture::Texture(int side) {
    for (auto &level : mips_) {
        level = new unsigned[side * side];
        side /= 2;
    }
}

Texture::~Texture() {
    for (auto it = mips_.rbegin(); it != mips_.rend(); ++it) {
        delete *it; // expect: array-mismatch
    }
}
