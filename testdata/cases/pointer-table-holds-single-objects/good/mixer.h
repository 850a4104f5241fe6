#pragma once
#include <string>

struct Voice { std::string patch; };
struct Mixer {
    Voice **voices;
    int count;
};
void mixer_open(Mixer &mixer, int count);
void mixer_close(Mixer &mixer);
