#include "event.h"

struct Retire {
    void operator()(Audio &a) const {
        delete[] a.pcm;
    }

    void operator()(Key &k) const {
        delete k.code;
    }
};

void retire(Event &e) {
    std::visit(Retire{}, e);
}
