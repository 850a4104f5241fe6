#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

struct Release {
    enum How { Keep, Heap, Array } how;

    void operator()(char *p) const {
        if (how == Heap)
            free(p);
        else if (how == Array)
            delete[] p;
    }
};

using Text = std::unique_ptr<char, Release>;

static Text fetch(int where) {
    static char fallback[] = "none";
    if (where == 0)
        return Text(fallback, {Release::Keep});
    if (where == 1)
        return Text(strdup("c"), {Release::Heap});
    return Text(new char[4](), {Release::Array});
}

int main() {
    for (int i = 0; i < 3; ++i)
        puts(fetch(i).get());
}
