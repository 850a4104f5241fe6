#include <tuple>

struct Resetter {
    bool *flag;
};

static void drop_second(std::tuple<int *, Resetter *> arguments) { delete std::get<1>(arguments); }

int main() {
    int number = 0;
    bool flag = true;
    int *first = &number;
    Resetter *resetter = new Resetter{&flag};
    drop_second(std::forward_as_tuple(first, resetter));
}
