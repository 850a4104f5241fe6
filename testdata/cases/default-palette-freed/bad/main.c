#include "gif.h"

int main(void) {
    struct gif g;
    gif_read(&g, 0);
    gif_close(&g);
}
