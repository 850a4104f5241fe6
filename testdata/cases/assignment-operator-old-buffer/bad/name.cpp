// The destructor is right, but copy assignment drops the old buffer with scalar delete.
#include "name.h"
#include <cstring>

char *Name::duplicate(const char *text) { return std::strcpy(new char[std::strlen(text) + 1], text); }
Name &Name::operator=(const Name &other) {
    char *old = text_;
    text_ = duplicate(other.text_);
    delete old; // expect: array-mismatch
    return *this;
}
