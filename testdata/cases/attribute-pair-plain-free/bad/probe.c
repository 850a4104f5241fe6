// A library's header names its release function in an attribute, and a user calls free.
#include "codec.h"
#include <stdlib.h>

int probe_rate(int rate) {
    struct codec *codec = codec_open(rate);
    if (!codec) return 0;
    free(codec); // expect: family-mismatch
    return 1;
}
