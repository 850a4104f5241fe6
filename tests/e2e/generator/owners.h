// Stand-ins with the names and the behaviour of Boost's and Qt's scoped owners, so that neither need be installed.
#pragma once
#pragma GCC system_header
#include <stdlib.h>

template <class T> struct QScopedPointerDeleter {
    static void cleanup(T *held) {
        delete held;
    }
};

template <class T> struct QScopedPointerArrayDeleter {
    static void cleanup(T *held) {
        delete[] held;
    }
};

struct QScopedPointerPodDeleter {
    static void cleanup(void *held) {
        free(held);
    }
};

template <class T, class Cleanup = QScopedPointerDeleter<T>> class QScopedPointer {
    T *held_;

  public:
    explicit QScopedPointer(T *held) : held_(held) {}
    ~QScopedPointer() {
        Cleanup::cleanup(held_);
    }
};

namespace boost {
template <class T> class scoped_ptr {
    T *held_;

  public:
    explicit scoped_ptr(T *held) : held_(held) {}
    ~scoped_ptr() {
        delete held_;
    }
};

template <class T> class scoped_array {
    T *held_;

  public:
    explicit scoped_array(T *held) : held_(held) {}
    ~scoped_array() {
        delete[] held_;
    }
};
} // namespace boost
