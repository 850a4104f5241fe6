// Corrected form of: a helper returns the text after a marker, and that pointer is freed in place of the block.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *after_marker(char *text) { return text + 2; }

int main(void) {
    char *option = strdup("--verbose");
    if (!option) return 1;
    char *name = after_marker(option);
    puts(name);
    free(option);
    return 0;
}
