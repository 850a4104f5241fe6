#include <new>
#include <string>
#include <vector>

struct Packet {
    std::string sender;
    std::vector<char> body;
};

struct Envelope {
    int priority;
    alignas(Packet) unsigned char inner[sizeof(Packet)];
};

static Envelope *seal(const char *from) {
    Envelope *e = new Envelope;
    e->priority = 1;
    new (e->inner) Packet{from, {'a'}}; // expect: placement-no-destructor
    return e;
}

static Packet take(Envelope *e) {
    Packet *p = std::launder(reinterpret_cast<Packet *>(e->inner));
    Packet copy = *p;
    delete e;
    return copy;
}

int main() {
    return take(seal("relay")).body.empty();
}
