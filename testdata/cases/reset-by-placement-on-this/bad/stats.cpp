#include "stats.h"
#include <new>

void Stats::reset() {
    new (this) Stats(); // expect: placement-no-destructor
}
