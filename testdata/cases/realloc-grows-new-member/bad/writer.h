#pragma once
#include <cstddef>

class Writer {
public:
    Writer();
    ~Writer();
    void put(char byte);
private:
    char *bytes_;
    std::size_t size_ = 0, capacity_ = 2;
};
