#pragma once
#include <cstddef>
#include <new>

extern std::size_t allocated;
void *counted(std::size_t size);
inline void *operator new(std::size_t size) { return counted(size); } // expect: operator-contract
