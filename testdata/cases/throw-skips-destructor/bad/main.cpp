// An exception leaves the scope of a local buffer before the object in it is destroyed.
#include <new>
#include <stdexcept>
#include <string>

struct Scratch { std::string text = std::string(64, 's'); };

static void require(bool condition) { if (!condition) throw std::invalid_argument("too few"); }

static void render(int columns) {
    alignas(Scratch) unsigned char room[sizeof(Scratch)];
    Scratch *scratch = new (room) Scratch; // expect: placement-no-destructor
    require(columns > 1);
    scratch->~Scratch();
}

int main(int argc, char **) {
    try { render(argc); } catch (const std::invalid_argument &) {}
}
