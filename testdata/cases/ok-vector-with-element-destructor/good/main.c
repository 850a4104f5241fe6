#include "vec.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void close_file(void *f) {
    fclose(f);
}

int main(void) {
    struct vec names = {.drop = free}, words = {0}, files = {.drop = close_file};
    char *name = strdup("a");
    vec_add(&names, name);
    vec_add(&words, name);
    vec_add(&words, "literal");
    FILE *f = tmpfile();
    if (f)
        vec_add(&files, f);
    vec_clear(&words);
    vec_clear(&names);
    vec_clear(&files);
}
