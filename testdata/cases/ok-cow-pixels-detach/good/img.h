#pragma once

class Image {
    struct Data {
        int refs;
        char *px;
    };

    Data *d;
    void unref();

public:
    Image();

    Image(const Image &o) : d(o.d) {
        ++d->refs;
    }

    ~Image() {
        unref();
    }

    void set(int i);
};
