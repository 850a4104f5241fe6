#include "gpu.h"

static void upload(int vertices) {
    float *staging = new float[vertices * 3]();
    afterFrame([staging] {
        delete[] staging;
    });
}

int main() {
    upload(36);
    endFrame();
}
