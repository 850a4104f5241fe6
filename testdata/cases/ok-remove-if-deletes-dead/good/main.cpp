#include <algorithm>
#include <vector>

struct Enemy {
    int hp;
};

struct World {
    std::vector<Enemy *> all;

    void reap() {
        auto dead = [](Enemy *e) {
            if (e->hp > 0)
                return false;
            delete e;
            return true;
        };
        all.erase(std::remove_if(all.begin(), all.end(), dead), all.end());
    }

    ~World() {
        for (Enemy *e : all)
            delete e;
    }
};

int main() {
    World w;
    w.all.push_back(new Enemy{0});
    w.all.push_back(new Enemy{5});
    w.reap();
    w.reap();
}
