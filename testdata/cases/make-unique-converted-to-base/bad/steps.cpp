// A unique_ptr to a derived class converts to one to a base with no virtual destructor.
#include "steps.h"
#include <memory>

void Steps::add_resize() { steps_.push_back(std::make_unique<Resize>()); } // expect: type-mismatch
