// Corrected form of: a serializer advances the caller's pointer through an out-parameter, and the caller frees it.
#include "wire.h"
#include <stdlib.h>

int main(void) {
    unsigned char *packet = malloc(8);
    if (!packet) return 1;
    unsigned char *cursor = packet;
    put_u16(&cursor, 513);
    free(packet);
    return 0;
}
