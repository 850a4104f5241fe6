// A callee keeps the block when it succeeds, and the caller frees it when it fails.
#include "set.h"
#include <stdlib.h>
#include <string.h>

int main(void) {
    struct set set = {0};
    for (int i = 0; i < 3; i++) {
        char *item = strdup("item");
        if (set_add(&set, item) != 0) free(item);
    }
    set_clear(&set);
    return 0;
}
