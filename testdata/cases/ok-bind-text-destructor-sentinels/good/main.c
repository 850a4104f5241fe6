#include "stmt.h"
#include <stdlib.h>
#include <string.h>

int main(void) {
    struct param p = {0};
    char local[] = "stack";
    bind_text(&p, "literal", KEEP);
    bind_text(&p, local, COPY);
    bind_text(&p, strdup("heap"), free);
    unbind(&p);
}
