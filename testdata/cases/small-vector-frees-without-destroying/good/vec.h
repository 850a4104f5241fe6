#pragma once
#include <cstddef>
#include <new>

template <class T> class Vec {
public:
    explicit Vec(std::size_t capacity) : items_(static_cast<T *>(::operator new(capacity * sizeof(T)))) {}
    Vec(const Vec &) = delete;
    ~Vec() {
        for (std::size_t i = size_; i > 0; --i) items_[i - 1].~T();
        ::operator delete(items_);
    }
    void push(const T &value) { new (items_ + size_++) T(value); }
private:
    T *items_;
    std::size_t size_ = 0;
};
