#pragma once
#include <cstdlib>
#include <type_traits>

struct UseFree { static void drop(void *block) { std::free(block); } };
template <class T> struct UseDelete { static void drop(T *object) { delete object; } };
template <class T> struct UseDelete<T[]> { static void drop(T *array) { delete[] array; } };
template <class T, class Policy = UseDelete<T>> struct Owner {
    std::remove_extent_t<T> *held = nullptr;
    ~Owner() { Policy::drop(held); }
};
struct Record {
    Owner<char> initial;
    Owner<char[]> name;
    Owner<char, UseFree> path;
    void fill();
};
