#pragma once
#include <vector>

class Cache {
public:
    ~Cache();
    std::vector<int> entries;
};
