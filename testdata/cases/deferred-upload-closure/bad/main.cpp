#include "gpu.h"

static void upload(int vertices) {
    float *staging = new float[vertices * 3]();
    afterFrame([staging] {
        delete staging; // expect: array-mismatch
    });
}

int main() {
    upload(36);
    endFrame();
}
