#pragma once
#include <cstddef>
#include <new>

class Arena {
public:
    void *take(std::size_t size) { void *at = bytes_ + used_; used_ += (size + 15) & ~15u; return at; }
private:
    alignas(16) char bytes_[1024];
    std::size_t used_ = 0;
};
inline void *operator new(std::size_t size, Arena &arena) { return arena.take(size); }
inline void operator delete(void *, Arena &) {}
