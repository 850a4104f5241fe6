// A function fills a pointer parameter that was passed by value.

static void make_ramp(int *ramp, int size) {
    ramp = new int[size]; // expect: leak
    for (int i = 0; i < size; ++i) ramp[i] = i;
}

int main() {
    int *ramp = nullptr;
    make_ramp(ramp, 8);
    delete[] ramp;
}
