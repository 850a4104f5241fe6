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
    return new (m) Delay(rate);
}

static void cleanup(void *h) {
    if (h)
        static_cast<Delay *>(h)->~Delay();
    free(h);
}

const Descriptor *descriptor() {
    static const Descriptor d{instantiate, cleanup};
    return &d;
}
