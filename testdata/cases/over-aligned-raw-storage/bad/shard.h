#pragma once
#include <vector>

struct alignas(128) Shard { long hits = 0; };
class Shards {
public:
    void grow();
    void shrink();
private:
    std::vector<Shard *> shards_;
};
