// Corrected form of: a control block placed in a mapping is deleted by its owner.
#include "channel.h"
#include <new>
#include <sys/mman.h>
Channel::Channel() {
    void *page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) throw std::bad_alloc();
    control_ = new (page) Control;
}
Channel::~Channel() { munmap(control_, 4096); }
