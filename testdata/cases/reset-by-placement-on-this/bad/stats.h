#pragma once
#include <vector>

struct Stats {
    std::vector<double> samples;
    void reset();
};
