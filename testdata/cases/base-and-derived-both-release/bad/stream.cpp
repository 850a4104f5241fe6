#include "stream.h"

Stream::~Stream() { delete[] buffer_; } // expect: double-free
FileStream::~FileStream() {
    buffer_[0] = 0;
    delete[] buffer_;
}
