#include "mix.h"

int main(void) {
    struct mix m;
    mix_open(&m, 1);
    mix_close(&m);
}
