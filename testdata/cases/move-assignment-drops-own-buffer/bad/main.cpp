#include "clip.h"

int main() {
    Clip c(128);
    c = Clip(256);
}
