#include "dec.h"
#include <stdlib.h>

int decode(int side, unsigned char **out) {
    if (side <= 0)
        return -1;
    *out = calloc(side, side);
    return *out ? 0 : -2;
}
