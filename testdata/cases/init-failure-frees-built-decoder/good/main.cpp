#include "dec.h"

int main() {
    decoderClose(decoderOpen(44100));
    decoderClose(decoderOpen(0));
}
