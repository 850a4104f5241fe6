#include "pool.h"
#include <cstdint>
#include <new>

alignas(Msg) static char slab[2][sizeof(Msg)];
static bool busy[2];

Msg *acquire() {
    for (int i = 0; i < 2; ++i) {
        if (busy[i])
            continue;
        busy[i] = true;
        return new (slab[i]) Msg;
    }
    return new Msg;
}

void recycle(Msg *m) {
    std::uintptr_t at = std::uintptr_t(m) - std::uintptr_t(slab);
    if (at < sizeof slab) {
        m->~Msg();
        busy[at / sizeof(Msg)] = false;
    } else {
        delete m;
    }
}
