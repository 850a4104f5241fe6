#include <map>
#include <utility>

struct Peer {
    int id;
};

using Peers = std::map<int, Peer *>;

static void promote(Peers &from, Peers &to, int id) {
    auto node = from.extract(id);
    if (node.empty())
        return;
    auto result = to.insert(std::move(node));
    if (!result.inserted)
        delete result.node.mapped();
}

int main() {
    Peers waiting, active;
    waiting[1] = new Peer{1};
    waiting[2] = new Peer{2};
    promote(waiting, active, 1);
    for (auto &[id, p] : waiting)
        delete p;
    for (auto &[id, p] : active)
        delete p;
}
