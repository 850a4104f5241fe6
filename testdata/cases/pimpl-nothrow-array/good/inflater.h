#pragma once
#include <memory>

class Inflater {
public:
    Inflater();
    ~Inflater();
    bool reserve(unsigned size);
private:
    struct State;
    std::unique_ptr<State> state_;
};
