#include "md.h"
#include <stdlib.h>

int main(void) {
    struct digest local;
    struct digest *both[2] = {digest_init(&local), digest_init(NULL)};
    for (int i = 0; i < 2; i++)
        digest_end(both[i]);
}
