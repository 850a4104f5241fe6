// Corrected form of: a record is placed straight after a one-byte tag.
#include <new>

struct Sample { double value = 0; };

int main() {
    char *packet = new char[64];
    packet[0] = 'S';
    Sample *sample = new (packet + alignof(Sample)) Sample;
    const bool ok = sample->value == 0;
    delete[] packet;
    return !ok;
}
