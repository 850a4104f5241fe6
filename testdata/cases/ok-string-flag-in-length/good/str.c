#include "str.h"
#include <stdlib.h>
#include <string.h>

#define OWNED 0x80000000u

struct str str_ref(const char *s) {
    return (struct str){s, strlen(s) & ~OWNED};
}

struct str str_own(const char *s) {
    return (struct str){strdup(s), strlen(s) | OWNED};
}

void str_drop(struct str s) {
    if (s.bits & OWNED)
        free((void *)s.p);
}
