#include "pstr.h"
#include <stdlib.h>
#include <string.h>

struct client {
    char *name;
    char *query;
};

static void client_close(struct client *c) {
    free(c->name);
    free(c->query); // expect: family-mismatch
}

int main(void) {
    struct client c = {strdup("cli"), pstr_new("PING")};
    client_close(&c);
}
