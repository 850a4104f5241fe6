// Corrected form of: a variable with a cleanup attribute is also freed by hand.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void free_pointer(void *slot) { free(*(void **)slot); }

int main(void) {
    __attribute__((cleanup(free_pointer))) char *path = strdup("notes.txt");
    if (!path) return 1;
    puts(path);
    return 0;
}
