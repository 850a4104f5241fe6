// A macro takes the pointer out of a variable with a cleanup attribute on the success path.
#include <stddef.h>
#include <stdlib.h>

static void free_pointer(void *slot) { free(*(void **)slot); }
#define TAKE(p) ({ __typeof__(p) taken_ = (p); (p) = NULL; taken_; })

static int read_name(int length, char **name) {
    __attribute__((cleanup(free_pointer))) char *text = calloc(1, 16);
    if (!text || length > 15) return -1;
    *name = TAKE(text);
    return 0;
}

int main(int argc, char **argv) {
    char *name;
    if (read_name(argc, &name) < 0) return 1;
    free(name);
    return 0;
}
