#pragma once
#include <cstddef>
#include <new>

void *operator new(std::size_t size, const char *file, int line);
void operator delete(void *block, const char *file, int line) noexcept;
#define DEBUG_NEW new (__FILE__, __LINE__)
