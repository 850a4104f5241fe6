#include "pak.h"
#include <optional>

std::optional<Blob> extract(int index) {
    if (index > 2)
        return std::nullopt;
    int size = 32 << index;
    return Blob{new char[size](), size};
}
