// An owner is assigned by copy and swap, moved, and kept in a vector.
#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

class Bytes {
    std::size_t size_;
    char *data_;
public:
    explicit Bytes(std::size_t size = 0) : size_(size), data_(size ? new char[size]() : nullptr) {}
    Bytes(const Bytes &other) : Bytes(other.size_) { std::copy(other.data_, other.data_ + size_, data_); }
    Bytes(Bytes &&other) noexcept : Bytes() { swap(*this, other); }
    Bytes &operator=(Bytes other) { swap(*this, other); return *this; }
    ~Bytes() { delete[] data_; }
    friend void swap(Bytes &a, Bytes &b) noexcept { std::swap(a.size_, b.size_); std::swap(a.data_, b.data_); }
};
static Bytes make(bool large) { Bytes small(1), big(9); return large ? big : small; }

int main(int argc, char **) {
    Bytes a(4), b = a;
    a = make(argc > 1);
    b = std::move(a);
    std::vector<Bytes> all{b, a};
    all.push_back(Bytes(2));
}
