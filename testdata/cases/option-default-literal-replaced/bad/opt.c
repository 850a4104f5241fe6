#include "opt.h"
#include <stdlib.h>
#include <string.h>

void options_init(struct options *o) {
    o->output = "a.out";
    o->level = 0;
}

void options_output(struct options *o, const char *v) {
    free(o->output); // expect: non-heap-free
    o->output = strdup(v);
}
