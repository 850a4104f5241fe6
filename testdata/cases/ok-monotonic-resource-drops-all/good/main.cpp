#include <memory_resource>
#include <new>

struct Node {
    std::pmr::vector<Node *> kids;

    explicit Node(std::pmr::memory_resource *r) : kids(r) {}
};

static Node *build(std::pmr::memory_resource *r, int depth) {
    Node *n = new (r->allocate(sizeof(Node), alignof(Node))) Node(r);
    for (int i = 0; i < depth; ++i)
        n->kids.push_back(build(r, depth - 1));
    return n;
}

int main() {
    char initial[512];
    std::pmr::monotonic_buffer_resource arena(initial, sizeof initial);
    return build(&arena, 3)->kids.size() != 3;
}
