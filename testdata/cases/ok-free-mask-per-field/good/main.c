#include "info.h"
#include <string.h>

int main(void) {
    char palette[48] = {0};
    struct info i = {0};
    i.palette = palette;
    i.text = strdup("comment");
    i.free_me |= FREE_TEXT;
    info_free(&i, FREE_TEXT);
    info_free(&i, ~0u);
}
