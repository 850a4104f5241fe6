#include <new>

struct Op {
    virtual ~Op() {}
};

struct Small : Op {
    int n = 0;
};

struct Large : Op {
    char table[200] = {};
};

class Holder {
    alignas(16) char room_[32];
    Op *op_;

public:
    template <class T> explicit Holder(const T &t) {
        if (sizeof(T) <= sizeof room_)
            op_ = new (room_) T(t);
        else
            op_ = new T(t);
    }

    ~Holder() {
        if (static_cast<void *>(op_) == room_)
            op_->~Op();
        else
            delete op_;
    }
};

int main() {
    Holder a{Small()};
    Holder b{Large()};
}
