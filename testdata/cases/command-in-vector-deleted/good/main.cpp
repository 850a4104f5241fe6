#include <new>
#include <vector>

struct Command {
    virtual ~Command() {}

    virtual int run() = 0;
};

struct Draw : Command {
    int count = 3;

    int run() override {
        return count;
    }
};

static int submit(Command *c) {
    int r = c->run();
    c->~Command();
    return r;
}

int main() {
    std::vector<char> stream(256);
    return submit(new (stream.data()) Draw) != 3;
}
