#include "stats.h"
#include <new>

void Stats::reset() {
    this->~Stats();
    new (this) Stats();
}
