#include "event.h"
#include <cstddef>
#include <cstdlib>
#include <new>

void *Event::operator new(std::size_t size) {
    if (void *block = std::calloc(1, size)) return block;
    throw std::bad_alloc();
}
void Event::operator delete(void *block) { std::free(block); }
Event *Event::clone() const { return new Event(*this); }
