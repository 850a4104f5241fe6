// The low bit of a stored pointer says whether it is an array.
#include "slot.h"
#include <cstdint>

Slot::~Slot() {
    long *values = reinterpret_cast<long *>(bits_ & ~std::uintptr_t(1));
    if (bits_ & 1) delete[] values;
    else delete values;
}
