// Corrected form of: an exception leaves the scope of a local buffer before the object in it is destroyed.
#include <new>
#include <stdexcept>
#include <string>

struct Scratch { std::string text = std::string(64, 's'); };

static void require(bool condition) { if (!condition) throw std::invalid_argument("too few"); }

static void render(int columns) {
    require(columns > 1);
    alignas(Scratch) unsigned char room[sizeof(Scratch)];
    Scratch *scratch = new (room) Scratch;
    scratch->~Scratch();
}

int main(int argc, char **) {
    try { render(argc); } catch (const std::invalid_argument &) {}
}
