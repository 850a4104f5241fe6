#include "dec.h"
#include <cstdlib>
#include <new>

Decoder *decoderOpen(int rate) {
    void *mem = malloc(sizeof(Decoder));
    if (!mem)
        return nullptr;
    Decoder *d = new (mem) Decoder; // expect: placement-no-destructor
    if (d->init(rate))
        return d;
    free(mem);
    return nullptr;
}

void decoderClose(Decoder *d) {
    if (!d)
        return;
    d->~Decoder();
    free(d);
}
