#include <new>
#include <string>

struct Doc {
    std::string title;
};

struct Block {
    int strong = 1, weak = 1;
    alignas(Doc) char raw[sizeof(Doc)];
};

static Block *create() {
    Block *b = new Block;
    new (b->raw) Doc{"notes"};
    return b;
}

static void dropWeak(Block *b) {
    if (--b->weak == 0)
        delete b;
}

static void dropStrong(Block *b) {
    if (--b->strong)
        return;
    std::launder(reinterpret_cast<Doc *>(b->raw))->~Doc();
    dropWeak(b);
}

int main() {
    Block *b = create();
    ++b->weak;
    ++b->strong;
    dropStrong(b);
    dropStrong(b);
    dropWeak(b);
}
