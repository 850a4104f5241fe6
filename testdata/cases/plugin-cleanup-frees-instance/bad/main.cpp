#include "plug.h"

int main() {
    auto *d = descriptor();
    d->cleanup(d->instantiate(48000));
}
