// Corrected form of: a formatter returns its static buffer, and a caller in another file frees it.
#include "size.h"
#include <stdio.h>

int main(void) {
    char *text = format_size(4096);
    puts(text);
    return 0;
}
