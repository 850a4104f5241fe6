// A task queues a lambda that holds its only pointer and deletes it later.
#include <functional>
#include <vector>

static std::vector<std::function<void()>> pending;

struct Download {
    void start() { pending.push_back([this] { finish(); }); }
    void finish() { delete this; }
};

int main() {
    (new Download)->start();
    for (auto &callback : pending) callback();
    pending.clear();
}
