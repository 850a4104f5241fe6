#pragma once
#include <vector>

struct Decoder {
    std::vector<int> tables = std::vector<int>(256);

    bool init(int rate) {
        return rate >= 8000;
    }
};

Decoder *decoderOpen(int rate);
void decoderClose(Decoder *d);
