#include "bus.h"
#include <cstdint>
#include <cstring>

int main() {
    post(1, 640);
    post(7, reinterpret_cast<std::uintptr_t>(strdup("Untitled")));
    pump();
}
