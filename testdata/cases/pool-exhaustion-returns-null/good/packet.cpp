#include "packet.h"
#include <cstddef>
#include <new>

void *Packet::operator new(std::size_t) noexcept { return pool_take(); }
