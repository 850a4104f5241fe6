#pragma once

class Symbols {
public:
    void insert(const char *key);
    void clear();
private:
    struct Node { char *key; Node *next; };
    Node *buckets_[16] = {};
};
