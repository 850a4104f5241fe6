#include "plug.h"
#include <cstdlib>
#include <new>
#include <vector>

struct Delay {
    std::vector<float> line;

    explicit Delay(int n) : line(n) {}
};

static void *instantiate(int rate) {
    void *m = malloc(sizeof(Delay));
    if (!m)
        return nullptr;
    return new (m) Delay(rate); // expect: placement-no-destructor
}

static void cleanup(void *h) {
    free(h);
}

const Descriptor *descriptor() {
    static const Descriptor d{instantiate, cleanup};
    return &d;
}
