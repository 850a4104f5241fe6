#include <list>

struct View {
    View *parent;
    std::list<View *> kids;

    explicit View(View *p) : parent(p) {
        if (p)
            p->kids.push_back(this);
    }

    virtual ~View() {
        while (!kids.empty())
            delete kids.front();
        if (parent)
            parent->kids.remove(this);
    }
};

int main() {
    View window(nullptr);
    View onStack(&window);
    View *toolbar = new View(&window);
    new View(toolbar);
    new View(&window);
    delete toolbar;
}
