// Corrected form of: a cache-line-aligned object is placed in storage from malloc.
#include "queue.h"
#include <cstdlib>
#include <new>

Queue *queue_create() {
    void *room = std::aligned_alloc(alignof(Queue), sizeof(Queue));
    return room ? new (room) Queue : nullptr;
}
