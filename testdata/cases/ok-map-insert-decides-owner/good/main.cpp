#include <map>

struct Font {
    int size;
};

class Cache {
    std::map<int, Font *> fonts_;

public:
    Font *get(int size) {
        Font *f = new Font{size};
        auto [it, fresh] = fonts_.try_emplace(size, f);
        if (!fresh)
            delete f;
        return it->second;
    }

    ~Cache() {
        for (auto &[size, f] : fonts_)
            delete f;
    }
};

int main() {
    Cache c;
    Font *a = c.get(12);
    return a != c.get(12);
}
