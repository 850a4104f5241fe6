// Corrected form of: a hash chain's nodes are released rightly, but their keys are not.
#include "symbols.h"
#include <cstring>

void Symbols::insert(const char *key) {
    Node *&head = buckets_[key[0] & 15];
    head = new Node{new char[std::strlen(key) + 1], head};
    std::strcpy(head->key, key);
}
void Symbols::clear() {
    for (Node *&head : buckets_)
        while (Node *node = head) {
            head = node->next;
            delete[] node->key;
            delete node;
        }
}
