// A serializer advances the caller's pointer through an out-parameter, and the caller frees it.
#include "wire.h"
#include <stdlib.h>

int main(void) {
    unsigned char *packet = malloc(8);
    if (!packet) return 1;
    put_u16(&packet, 513);
    free(packet); // expect: offset-free
    return 0;
}
