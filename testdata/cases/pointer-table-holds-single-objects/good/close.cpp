#include "mixer.h"

void mixer_close(Mixer &mixer) {
    for (Voice **voice = mixer.voices; voice != mixer.voices + mixer.count; ++voice) delete *voice;
    delete[] mixer.voices;
}
