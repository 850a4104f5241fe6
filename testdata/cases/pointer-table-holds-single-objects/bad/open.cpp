// Each slot of a table holds one object, yet the slots are released as arrays like the table itself.
#include "mixer.h"

void mixer_open(Mixer &mixer, int count) {
    mixer.voices = new Voice *[count];
    for (mixer.count = 0; mixer.count < count; ++mixer.count) mixer.voices[mixer.count] = new Voice;
}
