#include "codec.h"
#include <cstddef>
#include <cstdlib>

void streamDefaults(Stream *s) {
    s->acquire = [](std::size_t n) {
        return malloc(n);
    };
    s->release = [](void *p) {
        free(p); // expect: family-mismatch
    };
}

void streamOpen(Stream *s) {
    s->window = s->acquire(32768);
}

void streamClose(Stream *s) {
    s->release(s->window);
}
