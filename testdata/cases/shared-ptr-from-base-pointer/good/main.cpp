// Corrected form of: a shared_ptr remembers the type it was given, and here it is given the base.
#include <memory>
#include <vector>

struct Shape { int sides = 0; };
struct Polygon : Shape { std::vector<float> points = std::vector<float>(6); };

int main() {
    std::shared_ptr<Shape> first(new Polygon);
    Polygon *raw = new Polygon;
    std::shared_ptr<Shape> second(raw);
    return first->sides + second->sides;
}
