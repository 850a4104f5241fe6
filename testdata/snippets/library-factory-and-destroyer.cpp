// Nothing in a library calls both, but its users can only pass what they got from it.
#include <cstdlib>

struct Options {
    int level = 0;
};

extern "C" Options *options_create() { return new Options; }
extern "C" void options_destroy(Options *options) { std::free(options); } // expect: family-mismatch
