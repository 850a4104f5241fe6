// Corrected form of: a second shared_ptr is made from the first one's raw pointer.
#include <memory>

struct Peer { int id = 0; };
static int greet(const std::shared_ptr<Peer> &peer) { return peer->id; }

int main() {
    std::shared_ptr<Peer> peer(new Peer);
    return greet(peer);
}
