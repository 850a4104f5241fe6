#pragma once
#include <memory>
#include <vector>

struct Step {
    virtual ~Step() = default;
    int order = 0;
};
struct Resize : Step { std::vector<int> kernel = std::vector<int>(9); };
class Steps {
public:
    void add_resize();
private:
    std::vector<std::unique_ptr<Step>> steps_;
};
