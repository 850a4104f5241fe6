// A block was changed from malloc to alloca, and the free on the cleanup path stayed.
#include <stdlib.h>
#include <string.h>
#include <alloca.h>

static int parse(const char *input) {
    int status = -1;
    char *copy = alloca(strlen(input) + 1);
    strcpy(copy, input);
    if (!strchr(copy, '=')) goto out;
    status = 0;
out:
    free(copy); // expect: non-heap-free
    return status;
}

int main(void) { return parse("a=b"); }
