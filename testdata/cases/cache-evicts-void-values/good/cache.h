#pragma once
#include <unordered_map>

class Assets {
public:
    void load(int id);
    void evict(int id);

private:
    std::unordered_map<int, void *> items_;
};
