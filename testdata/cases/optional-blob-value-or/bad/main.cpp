#include "pak.h"

int main() {
    int total = 0;
    for (int i = 0; i < 4; ++i) {
        Blob b = extract(i).value_or(Blob{nullptr, 0});
        total += b.size;
        delete b.bytes; // expect: array-mismatch
    }
    return total == 0;
}
