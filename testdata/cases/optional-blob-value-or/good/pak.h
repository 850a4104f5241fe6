#pragma once
#include <optional>

struct Blob {
    char *bytes;
    int size;
};

std::optional<Blob> extract(int index);
