#include "util.h"
#include <list>

struct Actor {
    int hp;
};

struct Level {
    std::list<Actor *> actors;
    std::list<short *> rows;

    ~Level() {
        purge(actors);
        purgeArrays(rows);
    }
};

int main() {
    Level l;
    l.actors.push_back(new Actor());
    l.rows.push_back(new short[40]);
}
