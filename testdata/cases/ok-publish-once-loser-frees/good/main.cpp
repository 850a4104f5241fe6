#include <atomic>
#include <thread>

static std::atomic<unsigned *> shared{nullptr};

static const unsigned *crcTable() {
    unsigned *seen = shared.load();
    if (seen)
        return seen;
    unsigned *mine = new unsigned[256];
    for (unsigned i = 0; i < 256; ++i)
        mine[i] = i * 31;
    if (shared.compare_exchange_strong(seen, mine))
        return mine;
    delete[] mine;
    return seen;
}

int main() {
    std::thread t(crcTable);
    unsigned v = crcTable()[1];
    t.join();
    delete[] shared.exchange(nullptr);
    return v != 31;
}
