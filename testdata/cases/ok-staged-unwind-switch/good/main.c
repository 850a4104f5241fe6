#include <stdlib.h>

struct dev {
    int stage;
    char *rx, *tx, *log;
};

static void teardown(struct dev *d) {
    switch (d->stage) {
    case 3:
        free(d->log); /* fall through */
    case 2:
        free(d->tx); /* fall through */
    case 1:
        free(d->rx);
    }
    d->stage = 0;
}

static int setup(struct dev *d, int mtu) {
    d->stage = 0;
    if (!(d->rx = malloc(64)))
        goto fail;
    d->stage++;
    if (mtu > 9000 || !(d->tx = malloc(mtu)))
        goto fail;
    d->stage++;
    if (!(d->log = malloc(32)))
        goto fail;
    d->stage++;
    return 0;
fail:
    teardown(d);
    return -1;
}

int main(int argc, char **argv) {
    struct dev d;
    int rc = setup(&d, argc * 5000);
    teardown(&d);
    return rc != 0;
}
