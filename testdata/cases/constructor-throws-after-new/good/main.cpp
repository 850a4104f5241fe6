// Corrected form of: a constructor throws after filling a raw member, so the destructor never runs.
#include <stdexcept>

class Palette {
public:
    explicit Palette(int colours) : entries_(new int[256]) {
        if (colours < 2) {
            delete[] entries_;
            throw std::invalid_argument("too few colours");
        }
    }
    ~Palette() { delete[] entries_; }
private:
    int *entries_;
};

int main(int argc, char **) {
    try { Palette palette(argc); } catch (const std::invalid_argument &) {}
}
