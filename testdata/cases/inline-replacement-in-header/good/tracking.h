#pragma once
#include <cstddef>

extern std::size_t allocated;
void *counted(std::size_t size);
