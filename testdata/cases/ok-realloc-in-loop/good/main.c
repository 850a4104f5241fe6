// A growing buffer is freed once, whether realloc fails or not.
#include <stddef.h>
#include <stdlib.h>

static char *repeat(char letter, size_t count) {
    char *text = NULL;
    for (size_t length = 0; length <= count; length++) {
        char *grown = realloc(text, length + 1);
        if (!grown) {
            free(text);
            return NULL;
        }
        text = grown;
        text[length] = length < count ? letter : '\0';
    }
    return text;
}

int main(int argc, char **argv) {
    free(repeat('x', argc + 3));
    return 0;
}
