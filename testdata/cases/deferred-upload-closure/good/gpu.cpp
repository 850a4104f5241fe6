#include "gpu.h"
#include <functional>
#include <utility>
#include <vector>

static std::vector<std::function<void()>> later;

void afterFrame(std::function<void()> f) {
    later.push_back(std::move(f));
}

void endFrame() {
    for (auto &f : later)
        f();
    later.clear();
}
