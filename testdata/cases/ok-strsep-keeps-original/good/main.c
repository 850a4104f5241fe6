// A cursor walks a duplicated string while the original pointer is kept for free.
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *copy = strdup("a,b,c"), *cursor = copy, *field;
    while ((field = strsep(&cursor, ",")) != NULL) puts(field);
    free(copy);

    char *reversed = malloc(4);
    if (!reversed) return 1;
    reversed += 3;
    *reversed = '\0';
    for (int i = 0; i < 3; i++) *--reversed = 'a' + i;
    puts(reversed);
    free(reversed);
    return 0;
}
