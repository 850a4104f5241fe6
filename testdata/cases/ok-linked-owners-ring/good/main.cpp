
template <class T> class Linked {
    T *p_;
    mutable const Linked *next_;

public:
    explicit Linked(T *p) : p_(p), next_(this) {}

    Linked(const Linked &o) : p_(o.p_), next_(o.next_) {
        o.next_ = this;
    }

    ~Linked() {
        if (next_ == this) {
            delete p_;
            return;
        }
        const Linked *q = next_;
        while (q->next_ != this)
            q = q->next_;
        q->next_ = next_;
    }

    T &operator*() const {
        return *p_;
    }
};

static int twice(Linked<int> v) {
    return *v * 2;
}

int main() {
    Linked<int> a(new int(2));
    Linked<int> b(a);
    return twice(b) != 4;
}
