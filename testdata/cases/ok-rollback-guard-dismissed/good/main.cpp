
template <class F> struct Rollback {
    F undo;
    bool armed = true;

    ~Rollback() {
        if (armed)
            undo();
    }
};

template <class F> Rollback(F) -> Rollback<F>;

static int *loadTable(int n) {
    int *t = new int[16];
    Rollback guard{[&] {
        delete[] t;
    }};
    if (n > 16)
        throw n;
    if (n <= 0)
        return nullptr;
    for (int i = 0; i < n; ++i)
        t[i] = i;
    guard.armed = false;
    return t;
}

int main(int argc, char **) {
    try {
        delete[] loadTable(argc);
    } catch (int) {
        return 1;
    }
}
