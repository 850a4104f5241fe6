// An over-aligned object from new is destroyed by hand and its storage given to the unaligned operator delete.
#include "shard.h"
#include <new>

void Shards::grow() { shards_.push_back(new Shard); }
void Shards::shrink() {
    Shard *last = shards_.back();
    shards_.pop_back();
    last->~Shard();
    ::operator delete(last); // expect: operator-mismatch
}
