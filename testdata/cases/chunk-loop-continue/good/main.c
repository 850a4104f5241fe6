#include <stdlib.h>

struct chunk {
    int type;
    unsigned char body[16];
};

static struct chunk *read_chunk(const char *p) {
    struct chunk *c = calloc(1, sizeof *c);
    if (c)
        c->type = *p;
    return c;
}

static int count_critical(const char *p) {
    int n = 0;
    for (; *p; p++) {
        struct chunk *c = read_chunk(p);
        if (!c)
            return -1;
        if (c->type & 32) {
            free(c);
            continue;
        }
        n++;
        free(c);
    }
    return n;
}

int main(void) {
    return count_critical("IpDt") != 2;
}
