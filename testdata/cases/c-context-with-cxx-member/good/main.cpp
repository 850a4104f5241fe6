// Corrected form of: a module's calloc'd context gets a C++ member by placement new, and its close function only frees.
#include "filter.h"

int main() {
    if (filter *f = filter_open("an expression that is long enough for the heap")) filter_close(f);
}
