#pragma once
#include <cstddef>
#include <new>

struct Event {
    static void *operator new(std::size_t size);
    static void operator delete(void *block);
    Event *clone() const;
    int code = 0;
};
