#include "value.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TAG 0xfffc000000000000ull

value box_text(const char *s) {
    return TAG | (uintptr_t)strdup(s);
}

void value_drop(value v) {
    if ((v & TAG) == TAG)
        free((void *)(uintptr_t)(v & ~TAG));
}
