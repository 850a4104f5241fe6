#include "dom.h"
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    struct element *e = calloc(1, sizeof *e);
    if (!e)
        return 1;
    char *id = strdup(argc > 1 ? argv[1] : "");
    int rc = element_set_id(e, id);
    if (rc < 0)
        free(id);
    element_free(e);
    return rc != 0;
}
