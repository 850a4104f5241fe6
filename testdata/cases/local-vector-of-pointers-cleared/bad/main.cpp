// A local vector of raw pointers is cleared without deleting them.
#include <vector>

struct Edge { int weight; };

int main() {
    std::vector<Edge *> edges;
    edges.push_back(new Edge{0}); // expect: leak
    const int weight = edges.front()->weight;
    edges.clear();
    return weight;
}
