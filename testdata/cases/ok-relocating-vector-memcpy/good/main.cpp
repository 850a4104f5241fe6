#include <cstring>
#include <new>

struct Handle {
    int *id = new int(0);

    ~Handle() {
        delete id;
    }
};

class Handles {
    Handle *v_ = nullptr;
    int n_ = 0;

public:
    void add() {
        void *bigger = ::operator new((n_ + 1) * sizeof(Handle));
        if (n_)
            memcpy(bigger, static_cast<void *>(v_), n_ * sizeof(Handle));
        ::operator delete(v_);
        v_ = static_cast<Handle *>(bigger);
        new (v_ + n_++) Handle;
    }

    ~Handles() {
        while (n_)
            v_[--n_].~Handle();
        ::operator delete(v_);
    }
};

int main() {
    Handles h;
    h.add();
    h.add();
}
