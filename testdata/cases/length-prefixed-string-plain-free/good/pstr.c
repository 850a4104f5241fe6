#include "pstr.h"
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

char *pstr_new(const char *s) {
    size_t n = strlen(s);
    size_t *h = malloc(sizeof *h + n + 1);
    if (!h)
        abort();
    *h = n;
    memcpy(h + 1, s, n + 1);
    return (char *)(h + 1);
}

void pstr_free(char *s) {
    free((size_t *)s - 1);
}
