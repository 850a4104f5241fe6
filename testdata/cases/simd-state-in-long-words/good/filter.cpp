#include "filter.h"
#include <new>

void channelInit(Channel *c) {
    c->id = 0;
    new (c->opaque) Biquad();
}
