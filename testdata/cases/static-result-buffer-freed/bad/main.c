// A formatter returns its static buffer, and a caller in another file frees it.
#include "size.h"
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *text = format_size(4096);
    puts(text);
    free(text); // expect: non-heap-free
    return 0;
}
