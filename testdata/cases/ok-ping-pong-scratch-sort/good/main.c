#include <stdlib.h>
#include <string.h>

static void pass(const int *in, int *out, int n) {
    for (int i = 0; i < n; i++)
        out[n - 1 - i] = in[i];
}

static void run(int *data, int n, int passes) {
    int *src = data, *dst = malloc(n * sizeof *dst);
    if (!dst)
        return;
    for (int p = 0; p < passes; p++) {
        pass(src, dst, n);
        int *t = src;
        src = dst;
        dst = t;
    }
    if (passes & 1) {
        memcpy(data, src, n * sizeof *src);
        free(src);
    } else {
        free(dst);
    }
}

int main(int argc, char **argv) {
    int data[4] = {4, 3, 2, 1};
    run(data, 4, argc);
    return data[0] != 1;
}
