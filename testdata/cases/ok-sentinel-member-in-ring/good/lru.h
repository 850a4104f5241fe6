#pragma once

class Lru {
public:
    Lru() { head_.next = head_.previous = &head_; }
    void add();
    void evict();
    ~Lru() { while (head_.next != &head_) evict(); }
private:
    struct Entry { Entry *next, *previous; } head_;
};
