#pragma once
#include <cstddef>
#include <new>

struct Tracked {
    static void *operator new(std::size_t size);
    static void operator delete(void *block);
};
class Texture : public Tracked {
public:
    static Texture *create() { return new Texture; }
    void unref();
private:
    int references_ = 1;
};
