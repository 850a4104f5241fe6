#include "packet.h"
#include <cstddef>
#include <new>

void *Packet::operator new(std::size_t) { return pool_take(); } // expect: operator-contract
