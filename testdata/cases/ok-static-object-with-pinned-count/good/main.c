// A shared empty value is static, and its count starts at one so that it is never freed.
#include "text.h"

int main(int argc, char **argv) {
    text_unref(text_new(""));
    text_unref(text_new(argv[argc - 1]));
    return 0;
}
