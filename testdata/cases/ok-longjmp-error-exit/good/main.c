// An error exit frees the block and jumps away, so the free after it is not a second one.
#include <stdlib.h>
#include <setjmp.h>

static jmp_buf recovery;
static void fail(char *row) { free(row); longjmp(recovery, 1); }

static void decode(int width) {
    char *row = malloc(16);
    if (width < 2) fail(row);
    free(row);
}

int main(int argc, char **argv) {
    if (setjmp(recovery) == 0) decode(argc);
    return 0;
}
