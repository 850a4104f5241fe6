#include <cstdint>

template <class T> class Rel {
    std::intptr_t delta_ = 0;

public:
    void set(T *p) {
        delta_ = std::intptr_t(p) - std::intptr_t(this);
    }

    T *get() const {
        return delta_ ? reinterpret_cast<T *>(std::intptr_t(this) + delta_) : nullptr;
    }
};

struct Track {
    Rel<float> keys;

    void load(int n) {
        keys.set(new float[n]());
    }

    ~Track() {
        delete[] keys.get();
    }
};

int main() {
    Track t;
    t.load(4);
    return t.keys.get()[0] != 0;
}
