#include "dom.h"
#include <stdlib.h>

int element_set_id(struct element *e, char *id) {
    free(e->id);
    e->id = id;
    return id && id[0] ? 0 : -1;
}

void element_free(struct element *e) {
    free(e->id);
    free(e);
}
