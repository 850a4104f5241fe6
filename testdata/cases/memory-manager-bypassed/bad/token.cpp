#include "manager.h"
#include <cstring>

Token::Token(const char *text, MemoryManager &manager)
    : manager_(manager), text_(static_cast<char *>(manager.allocate(std::strlen(text) + 1))) {}
Token::~Token() { delete[] text_; } // expect: family-mismatch
