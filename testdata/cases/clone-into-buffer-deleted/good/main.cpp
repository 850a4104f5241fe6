// Corrected form of: a virtual clone builds its copy in the caller's buffer, and the caller deletes it.
#include <cstddef>
#include <new>

struct Brush {
    virtual ~Brush() {}
    virtual Brush *clone_into(void *room) const = 0;
};
struct Solid : Brush {
    Brush *clone_into(void *room) const override { return new (room) Solid(*this); }
    int colour = 0;
};

static void paint(const Brush &brush) {
    alignas(std::max_align_t) char room[64];
    Brush *copy = brush.clone_into(room);
    copy->~Brush();
}

int main() { paint(Solid()); }
