#include "req.h"
#include <stdio.h>
#include <stdlib.h>

static void finished(struct req *r, int status) {
    printf("status %d\n", status);
    free(r);
}

int main(void) {
    struct req *r = malloc(sizeof *r);
    if (!r)
        return 1;
    r->done = finished;
    r->size = 8192;
    if (submit(r) < 0) {
        return 1;
    }
}
