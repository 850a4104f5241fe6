// Corrected form of: text from a virtual memory manager that keeps a header is released with delete[].
#include "manager.h"
#include <cstddef>
#include <new>

struct Counting : MemoryManager {
    void *allocate(std::size_t size) override { return static_cast<char *>(::operator new(size + 16)) + 16; }
    void deallocate(void *block) override { ::operator delete(static_cast<char *>(block) - 16); }
};
MemoryManager &default_manager() { static Counting manager; return manager; }
