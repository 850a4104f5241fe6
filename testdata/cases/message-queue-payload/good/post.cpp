// Corrected form of: a producer queues messages with array payloads, and the consumer in another file uses scalar delete.
#include "mailbox.h"
#include <cstring>
#include <mutex>

void Mailbox::post(const void *data, unsigned size) {
    Message message{size, new unsigned char[size]};
    std::memcpy(message.bytes, data, size);
    std::lock_guard<std::mutex> guard(lock_);
    pending_.push_back(message);
}
