#pragma once
#include <new>
#include <utility>

template <class T> class Maybe {
public:
    ~Maybe() { reset(); }
    template <class... Arguments> void emplace(Arguments &&...arguments) {
        new (room_) T(std::forward<Arguments>(arguments)...); // expect: placement-no-destructor
        full_ = true;
    }
    void reset() {
        if (full_) reinterpret_cast<T *>(room_)->~T();
        full_ = false;
    }
private:
    alignas(T) unsigned char room_[sizeof(T)];
    bool full_ = false;
};
