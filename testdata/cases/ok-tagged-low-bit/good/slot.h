#pragma once
#include <cstdint>

class Slot {
public:
    void set_one() { bits_ = reinterpret_cast<std::uintptr_t>(new long); }
    void set_many(int count) { bits_ = reinterpret_cast<std::uintptr_t>(new long[count]) | 1; }
    ~Slot();
private:
    std::uintptr_t bits_ = 0;
};
