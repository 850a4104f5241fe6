#include "io.h"
#include <stdlib.h>

int main(int argc, char **argv) {
    struct error *err = NULL;
    if (!try_open(argv[argc - 1], &err)) {
        free(err);
        err = NULL;
        try_open("/etc/game.ini", &err);
    }
    free(err);
}
