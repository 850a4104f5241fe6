// Corrected form of: a buffer starts from new[] in the constructor and grows with realloc.
#include "writer.h"
#include <cstdlib>
#include <new>

Writer::Writer() : bytes_(static_cast<char *>(std::malloc(2))) {}
Writer::~Writer() { std::free(bytes_); }
void Writer::put(char byte) {
    if (size_ == capacity_) {
        void *grown = std::realloc(bytes_, capacity_ *= 2);
        if (!grown) throw std::bad_alloc();
        bytes_ = static_cast<char *>(grown);
    }
    bytes_[size_++] = byte;
}
