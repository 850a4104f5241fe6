#include <string>

struct Position {
    float x, y;
};

struct Script {
    std::string source;
};

template <class T> void drop(void *p) {
    delete static_cast<T *>(p);
}

struct Slot {
    void *data;
    void (*destroy)(void *);
};

struct Entity {
    Slot position, script;

    ~Entity() {
        position.destroy(position.data);
        script.destroy(script.data);
    }
};

int main() {
    Entity e{{new Position{}, drop<Position>}, {new Script{"idle"}, drop<Script>}};
}
