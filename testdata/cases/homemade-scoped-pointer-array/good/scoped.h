#pragma once

template <class T> class Scoped {
public:
    explicit Scoped(T *p) : p_(p) {}
    Scoped(const Scoped &) = delete;
    ~Scoped() { delete p_; }
    T *get() const { return p_; }
private:
    T *p_;
};
