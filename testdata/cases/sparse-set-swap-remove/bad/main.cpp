#include <memory>
#include <string>

struct Sprite {
    std::string sheet;
};

class Batch {
public:
    Batch() : items_(std::allocator<Sprite>().allocate(8)) {}

    void add(const char *sheet) {
        if (size_ == 8)
            return;
        std::construct_at(items_ + size_++, Sprite{sheet}); // expect: placement-no-destructor
    }

    ~Batch() {
        std::allocator<Sprite>().deallocate(items_, 8);
    }

private:
    Sprite *items_;
    int size_ = 0;
};

int main() {
    Batch b;
    b.add("characters/knight-walking.png");
}
