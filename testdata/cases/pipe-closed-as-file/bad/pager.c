// A stream from popen is kept in a struct and closed with fclose.
#include "pager.h"
#include <stddef.h>

int pager_open(struct pager *pager, const char *command) {
    pager->stream = popen(command, "w");
    return pager->stream ? 0 : -1;
}
void pager_close(struct pager *pager) {
    if (!pager->stream) return;
    fclose(pager->stream); // expect: family-mismatch
    pager->stream = NULL;
}
