// Corrected form of: a stack's pop gives the node back to its allocator without destroying it.
#include "history.h"
#include <string>
#include <utility>

void History::push(const std::string &line) {
    Node *node = Traits::allocate(allocator_, 1);
    Traits::construct(allocator_, node, line, top_);
    top_ = node;
}
void History::pop() {
    Node *node = std::exchange(top_, top_->next);
    Traits::destroy(allocator_, node);
    Traits::deallocate(allocator_, node, 1);
}
