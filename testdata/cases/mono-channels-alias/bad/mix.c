#include "mix.h"
#include <stdlib.h>

void mix_open(struct mix *m, int channels) {
    m->left = calloc(256, sizeof(float));
    m->right = channels == 1 ? m->left : calloc(256, sizeof(float));
}

void mix_close(struct mix *m) {
    free(m->right);
    free(m->left); // expect: double-free
}
