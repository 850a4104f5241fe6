#include "wire.h"

void put_u16(unsigned char **cursor, unsigned value) {
    *(*cursor)++ = value >> 8;
    *(*cursor)++ = value & 255;
}
