#include "reg.h"

static Codec *table[4];

bool registerCodec(Codec *c) {
    if (c->id < 0 || c->id >= 4 || table[c->id])
        return false;
    table[c->id] = c;
    return true;
}

void shutdownCodecs() {
    for (Codec *c : table)
        delete c;
}
