// Corrected form of: a shared_ptr is made from the address of a local to satisfy an interface.
#include <memory>

struct Settings { int verbosity = 0; };
static int level(std::shared_ptr<const Settings> settings) { return settings->verbosity; }

int main() {
    Settings settings;
    return level(std::shared_ptr<Settings>(&settings, [](Settings *) {}));
}
