#include "hdr.h"

int main(int argc, char **argv) {
    struct header h = {0};
    header_set_title(&h, "untitled");
    if (argc > 1)
        header_set_title(&h, argv[1]);
    header_clear(&h);
}
