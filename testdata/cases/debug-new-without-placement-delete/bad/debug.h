#pragma once
#include <cstddef>
#include <new>

void *operator new(std::size_t size, const char *file, int line);
#define DEBUG_NEW new (__FILE__, __LINE__)
