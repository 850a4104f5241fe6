#pragma once
#include <cstdint>

struct Message {
    int id;
    std::uintptr_t param;
};

void post(int id, std::uintptr_t param);
void pump();
