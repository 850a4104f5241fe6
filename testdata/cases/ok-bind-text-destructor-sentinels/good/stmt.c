#include "stmt.h"
#include <stdlib.h>
#include <string.h>

void unbind(struct param *p) {
    if (p->drop != KEEP)
        p->drop(p->text);
    p->drop = KEEP;
}

void bind_text(struct param *p, char *text, dtor how) {
    unbind(p);
    p->text = how == COPY ? strdup(text) : text;
    p->drop = how == COPY ? free : how;
}
