// Corrected form of: assignment calls the destructor to drop the old contents, and never constructs the object again.
#include <vector>

struct Row {
    std::vector<int> cells = std::vector<int>(4);
    Row &operator=(const Row &other) {
        cells = other.cells;
        return *this;
    }
};

int main() {
    Row first, second;
    first = second;
}
