// A shared_ptr to a base with no virtual destructor, or to void, deletes as the type that it was given.
#include <memory>
#include <string>
#include <vector>

struct Base { int id = 0; };
struct Derived : Base { std::string name = std::string(64, 'd'); };

int main() {
    std::vector<std::shared_ptr<Base>> all;
    all.push_back(std::make_shared<Derived>());
    all.emplace_back(new Derived);
    std::shared_ptr<Base> other;
    other.reset(new Derived);
    std::shared_ptr<void> erased(new Derived);
    std::shared_ptr<Base> converted(std::make_unique<Derived>());
}
