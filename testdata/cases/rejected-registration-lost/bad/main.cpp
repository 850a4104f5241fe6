#include "reg.h"

int main() {
    Codec *c = new Codec{9}; // expect: leak
    if (!registerCodec(c)) {
        return 1;
    }
    shutdownCodecs();
}
