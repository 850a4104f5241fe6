// Corrected form of: the value part of a duplicated "key=value" string is freed.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *pair = strdup("user=guest");
    if (!pair) return 1;
    char *value = strchr(pair, '=');
    if (!value) abort();
    *value++ = '\0';
    printf("%s is %s\n", pair, value);
    free(pair);
    return 0;
}
