// A function returns its argument or a fresh copy, and the caller frees the result only if it differs.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *quoted(const char *word) {
    if (!strchr(word, ' ')) return word;
    char *copy = malloc(strlen(word) + 3);
    if (!copy) abort();
    sprintf(copy, "'%s'", word);
    return copy;
}

static void show(const char *word) {
    const char *text = quoted(word);
    puts(text);
    if (text != word) free((void *)text);
}

int main(void) {
    char local[] = "two words";
    show("plain");
    show(local);
    return 0;
}
