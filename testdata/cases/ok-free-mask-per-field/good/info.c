#include "info.h"
#include <stdlib.h>

void info_free(struct info *i, unsigned mask) {
    if (mask & i->free_me & FREE_PALETTE)
        free(i->palette);
    if (mask & i->free_me & FREE_TEXT)
        free(i->text);
    i->free_me &= ~mask;
}
