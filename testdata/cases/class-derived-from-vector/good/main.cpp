// Corrected form of: a class derived from std::vector is returned and deleted as the vector.
#include <string>
#include <vector>

struct Path : std::vector<int> { std::string name = std::string(40, 'p'); };

static Path *shortest() { return new Path; }

int main() {
    auto *path = shortest();
    const bool empty = path->empty();
    delete path;
    return !empty;
}
