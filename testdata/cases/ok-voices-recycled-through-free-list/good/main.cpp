#include <new>
#include <string>
#include <utility>

struct Voice {
    std::string patch;
};

class Pool {
    union Slot {
        Slot *next;
        alignas(Voice) char raw[sizeof(Voice)];
    };

    Slot *spare_ = nullptr;

public:
    Voice *take() {
        Slot *s = spare_ ? std::exchange(spare_, spare_->next) : new Slot;
        return new (s) Voice;
    }

    void give(Voice *v) {
        v->~Voice();
        spare_ = new (v) Slot{spare_};
    }

    ~Pool() {
        while (spare_)
            delete std::exchange(spare_, spare_->next);
    }
};

int main() {
    Pool p;
    p.give(p.take());
    p.give(p.take());
}
