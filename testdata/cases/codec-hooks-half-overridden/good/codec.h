#pragma once
#include <cstddef>

struct Stream {
    void *(*acquire)(std::size_t);
    void (*release)(void *);
    void *window;
};

void streamDefaults(Stream *s);
void streamOpen(Stream *s);
void streamClose(Stream *s);
