#include <new>
#include <vector>

struct State {
    virtual ~State() {}

    virtual int tick() = 0;
};

struct Loading : State {
    std::vector<int> queue{1, 2, 3};

    int tick() override {
        return queue.size();
    }
};

struct Playing : State {
    int tick() override {
        return 0;
    }
};

int main() {
    alignas(Loading) char room[sizeof(Loading)];
    State *s = new (room) Loading; // expect: placement-no-destructor
    s->tick();
    s = new (room) Playing;
    int r = s->tick();
    s->~State();
    return r;
}
