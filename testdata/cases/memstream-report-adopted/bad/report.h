#pragma once
#include <cstddef>

struct Report {
    char *text = nullptr;
    std::size_t size = 0;
    void render(int rows);
    ~Report();
};
