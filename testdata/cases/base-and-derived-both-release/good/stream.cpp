#include "stream.h"

Stream::~Stream() { delete[] buffer_; }
FileStream::~FileStream() {
    buffer_[0] = 0;
}
