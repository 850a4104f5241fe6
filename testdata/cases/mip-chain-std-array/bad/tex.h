#pragma once
#include <array>

class Texture {
public:
    explicit Texture(int side);
    ~Texture();

private:
    std::array<unsigned *, 4> mips_{};
};
