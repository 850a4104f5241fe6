// A typedef hides that new makes an array.

typedef float Transform[16];

static float *identity() {
    float *values = new Transform;
    for (int i = 0; i < 16; ++i) values[i] = i % 5 == 0;
    return values;
}

int main() {
    float *view = identity();
    const bool ok = view[15] == 1;
    delete view; // expect: array-mismatch
    return !ok;
}
