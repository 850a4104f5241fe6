#include "io.h"
#include <stdlib.h>

int try_open(const char *name, struct error **err) {
    if (name[0] == '/')
        return 1;
    *err = malloc(sizeof **err);
    if (*err)
        (*err)->code = 2;
    return 0;
}
