// Corrected form of: a scope guard's lambda releases an array with scalar delete.

template <class F> struct ScopeExit {
    F action;
    ~ScopeExit() { action(); }
};
template <class F> ScopeExit<F> on_exit_scope(F action) { return {action}; }

int main(int argc, char **) {
    int *weights = nullptr;
    auto guard = on_exit_scope([&] { delete[] weights; });
    weights = new int[argc + 1]();
    return weights[0];
}
