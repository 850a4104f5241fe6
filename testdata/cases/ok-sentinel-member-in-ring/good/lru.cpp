// A circular list's sentinel is a member, and the destructor stops when it comes back to it.
#include "lru.h"

void Lru::add() { head_.next = head_.next->previous = new Entry{head_.next, &head_}; }
void Lru::evict() {
    Entry *oldest = head_.previous;
    oldest->previous->next = &head_;
    head_.previous = oldest->previous;
    delete oldest;
}
