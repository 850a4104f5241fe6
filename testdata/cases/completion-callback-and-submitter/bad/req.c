#include "req.h"

int submit(struct req *r) {
    int status = r->size > 4096 ? -1 : 0;
    r->done(r, status);
    return status;
}
