// Assignment of a class with a const member destroys the object and constructs it again.
#include <new>
#include <string>

struct Key {
    const std::string name;
    explicit Key(const char *text) : name(text) {}
    Key(const Key &) = default;
    Key &operator=(const Key &other) {
        if (this != &other) {
            this->~Key();
            new (this) Key(other);
        }
        return *this;
    }
};

int main() {
    Key a("a name that is long enough for the heap"), b("b");
    a = b;
    a = b;
}
