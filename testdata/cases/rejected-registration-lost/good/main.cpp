#include "reg.h"

int main() {
    Codec *c = new Codec{9};
    if (!registerCodec(c)) {
        delete c;
        return 1;
    }
    shutdownCodecs();
}
