// A throwing operator new is written in terms of the nothrow one.
#include "node.h"
#include <cstddef>
#include <new>

void *Node::operator new(std::size_t size) { return ::operator new(size, std::nothrow); } // expect: operator-contract
