// Corrected form of: an error branch frees a block and then jumps to the label that frees it too.
#include "load.h"
#include <stddef.h>
#include <stdlib.h>

int load_table(int rows) {
    int status = -1;
    char *names = malloc(64), *values = NULL;
    if (!names) return -1;
    if (rows <= 0) {
        goto done;
    }
    values = calloc(rows, 8);
    status = values ? 0 : -1;
done:
    free(values);
    free(names);
    return status;
}
