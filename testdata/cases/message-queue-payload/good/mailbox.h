#pragma once
#include <deque>
#include <mutex>

struct Message { unsigned size; unsigned char *bytes; };
class Mailbox {
public:
    void post(const void *data, unsigned size);
    unsigned drain();
private:
    std::mutex lock_;
    std::deque<Message> pending_;
};
