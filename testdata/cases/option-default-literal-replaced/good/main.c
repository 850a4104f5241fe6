#include "opt.h"
#include <stdlib.h>

int main(void) {
    struct options o;
    options_init(&o);
    options_output(&o, "game");
    free(o.output);
}
