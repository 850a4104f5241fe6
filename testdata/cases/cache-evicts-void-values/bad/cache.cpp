#include "cache.h"
#include <vector>

struct Sound {
    std::vector<short> pcm;
};

void Assets::load(int id) {
    if (!items_.count(id))
        items_[id] = new Sound{{1, 2}};
}

void Assets::evict(int id) {
    auto it = items_.find(id);
    if (it == items_.end())
        return;
    delete it->second; // expect: type-mismatch
    items_.erase(it);
}
