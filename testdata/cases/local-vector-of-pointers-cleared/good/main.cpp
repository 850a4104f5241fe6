// Corrected form of: a local vector of raw pointers is cleared without deleting them.
#include <vector>

struct Edge { int weight; };

int main() {
    std::vector<Edge *> edges;
    edges.push_back(new Edge{0});
    const int weight = edges.front()->weight;
    for (Edge *edge : edges) delete edge;
    edges.clear();
    return weight;
}
