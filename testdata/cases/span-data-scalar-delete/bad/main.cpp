#include "wave.h"

int main() {
    auto s = ramp(64);
    float last = s.back();
    discard(s);
    return last != 63;
}
