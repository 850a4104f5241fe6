#include "img.h"
#include <cstring>

Image::Image() : d(new Data{1, new char[16]()}) {}

void Image::unref() {
    if (--d->refs)
        return;
    delete[] d->px;
    delete d;
}

void Image::set(int i) {
    if (d->refs > 1) {
        Data *c = new Data{1, new char[16]};
        memcpy(c->px, d->px, 16);
        unref();
        d = c;
    }
    d->px[i] = 1;
}
