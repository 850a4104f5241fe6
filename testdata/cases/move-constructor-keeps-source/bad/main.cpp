// A move constructor takes the pointer and leaves it in the source too.
#include "frame.h"
#include <utility>

int main() {
    Frame captured;
    Frame shown(std::move(captured));
}
