#pragma once

struct mix {
    float *left, *right;
};

void mix_open(struct mix *m, int channels);
void mix_close(struct mix *m);
