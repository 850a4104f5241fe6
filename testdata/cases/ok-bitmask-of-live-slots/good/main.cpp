#include <memory>
#include <new>
#include <string>

class Inventory {
    alignas(std::string) char raw_[8][sizeof(std::string)];
    unsigned live_ = 0;

public:
    void put(int i, const char *s) {
        drop(i);
        new (raw_[i]) std::string(s);
        live_ |= 1u << i;
    }

    void drop(int i) {
        if (!(live_ >> i & 1))
            return;
        std::destroy_at(reinterpret_cast<std::string *>(raw_[i]));
        live_ &= ~(1u << i);
    }

    ~Inventory() {
        while (live_)
            drop(__builtin_ctz(live_));
    }
};

int main() {
    Inventory v;
    v.put(1, "sword");
    v.put(1, "axe");
    v.put(5, "rope");
    v.drop(5);
    v.drop(5);
}
