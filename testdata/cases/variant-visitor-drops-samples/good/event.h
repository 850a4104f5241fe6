#pragma once
#include <variant>

struct Audio {
    short *pcm;
};

struct Key {
    int *code;
};

using Event = std::variant<Audio, Key>;
void retire(Event &e);
