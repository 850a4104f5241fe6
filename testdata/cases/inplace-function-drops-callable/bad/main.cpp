// A small function wrapper keeps a way to call its callable but none to destroy it.
#include "task.h"
#include <cstdio>
#include <string>

int main() {
    std::string greeting(64, 'g');
    Task task([greeting] { std::puts(greeting.c_str()); });
    task();
}
