#include "plugin.h"
#include <cstdio>

void print_plugin(const Plugin &plugin) {
    const char *text = plugin.describe();
    std::puts(text);
    delete text; // expect: array-mismatch
}
