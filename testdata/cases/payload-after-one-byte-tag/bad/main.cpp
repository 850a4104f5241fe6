// A record is placed straight after a one-byte tag.
#include <new>

struct Sample { double value = 0; };

int main() {
    char *packet = new char[64];
    packet[0] = 'S';
    Sample *sample = new (packet + 1) Sample; // expect: placement-storage
    const bool ok = sample->value == 0;
    delete[] packet;
    return !ok;
}
