#include <cstddef>
#include <new>

class Bytes {
public:
    explicit Bytes(std::size_t cap) : cap_(cap) {
        data_ = static_cast<char *>(::operator new(cap));
    }

    void put(char c) {
        if (len_ < cap_)
            data_[len_++] = c;
    }

    ~Bytes() {
        ::operator delete(data_, len_); // expect: operator-mismatch
    }

private:
    char *data_;
    std::size_t cap_, len_ = 0;
};

int main() {
    Bytes b(128);
    b.put('a');
}
