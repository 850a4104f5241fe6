// Both arms of the test that tells a stack buffer from its heap fallback call free.
#include "join.h"
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int print_joined(const char *a, const char *b) {
    char small[64];
    size_t size = strlen(a) + strlen(b) + 1;
    char *text = size <= sizeof small ? small : malloc(size);
    if (!text) return -1;
    puts(strcat(strcpy(text, a), b));
    if (text == small) free(text); // expect: non-heap-free
    else free(text);
    return 0;
}
