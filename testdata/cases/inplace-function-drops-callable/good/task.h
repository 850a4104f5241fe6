#pragma once
#include <cstddef>
#include <new>
#include <utility>

class Task {
public:
    template <class F> explicit Task(F callable) {
        static_assert(sizeof(F) <= sizeof room_, "too large");
        new (room_) F(std::move(callable));
        call_ = [](void *room) { (*static_cast<F *>(room))(); };
        destroy_ = [](void *room) { static_cast<F *>(room)->~F(); };
    }
    ~Task() { destroy_(room_); }
    void operator()() { call_(room_); }
private:
    alignas(std::max_align_t) unsigned char room_[64];
    void (*call_)(void *);
    void (*destroy_)(void *);
};
