// A global debugging operator new takes a file and a line, and has no operator delete to match.
#include "debug.h"
#include <stdexcept>

struct Font {
    explicit Font(int points) { if (points < 4) throw std::range_error("too small"); }
};

int main(int argc, char **) {
    try { delete DEBUG_NEW Font(argc); } catch (const std::range_error &) {}
}
