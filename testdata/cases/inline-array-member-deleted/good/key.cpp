#include "key.h"
#include <cstring>

Key::Key() : bytes_(inline_) { std::memset(bytes_, 0, sizeof inline_); }
Key::~Key() {
    std::memset(bytes_, 0, sizeof inline_);
}
