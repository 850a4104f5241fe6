// Corrected form of: a library's header names its release function in an attribute, and a user calls free.
#include "codec.h"

int probe_rate(int rate) {
    struct codec *codec = codec_open(rate);
    if (!codec) return 0;
    codec_close(codec);
    return 1;
}
