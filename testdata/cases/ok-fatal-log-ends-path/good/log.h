#pragma once
#include <cstdio>

struct Fatal {
    ~Fatal();
    Fatal &operator<<(const char *text) { std::fputs(text, stderr); return *this; }
};
