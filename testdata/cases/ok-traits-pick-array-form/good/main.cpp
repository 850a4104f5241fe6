
template <class T> struct Form {
    using Element = T;
    static constexpr bool many = false;
};

template <class T> struct Form<T[]> {
    using Element = T;
    static constexpr bool many = true;
};

template <class T> class Own {
    typename Form<T>::Element *p_;

public:
    explicit Own(typename Form<T>::Element *p) : p_(p) {}

    ~Own() {
        if (Form<T>::many)
            delete[] p_;
        else
            delete p_;
    }
};

int main() {
    Own<int> one(new int(1));
    Own<int[]> row(new int[9]);
}
