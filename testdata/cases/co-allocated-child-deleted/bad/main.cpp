#include <new>
#include <string>

struct Style {
    std::string font;
};

struct Widget {
    Style *style;

    ~Widget() {
        delete style; // expect: placement-delete
    }
};

static Widget *create() {
    char *mem = static_cast<char *>(::operator new(sizeof(Widget) + sizeof(Style)));
    Widget *w = new (mem) Widget;
    w->style = new (mem + sizeof(Widget)) Style{"serif"};
    return w;
}

int main() {
    Widget *w = create();
    w->~Widget();
    ::operator delete(w);
}
