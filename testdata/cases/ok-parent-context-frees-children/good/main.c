#include "ctx.h"
#include <stdlib.h>
#include <string.h>

int main(void) {
    void *request = ctx_alloc(NULL, 8);
    strcpy(ctx_alloc(request, 8), "path");
    ctx_alloc(ctx_alloc(request, 4), 4);
    ctx_free(request);
}
