// A std::function converts between the values and references of its signature and those of its target.
#include <functional>

struct Resetter {
    bool *flag;
};

int main() {
    bool flag = true;
    std::function<void(int, Resetter *)> by_value = [](const int &, Resetter *&&resetter) { delete resetter; };
    by_value(1, new Resetter{&flag});
    std::function<void(Resetter *const &)> by_reference = [](Resetter *resetter) { delete resetter; };
    by_reference(new Resetter{&flag});
}
