#include "mailbox.h"
#include <mutex>

unsigned Mailbox::drain() {
    std::lock_guard<std::mutex> guard(lock_);
    unsigned total = 0;
    while (!pending_.empty()) {
        Message message = pending_.front();
        pending_.pop_front();
        total += message.size;
        delete message.bytes; // expect: array-mismatch
    }
    return total;
}
