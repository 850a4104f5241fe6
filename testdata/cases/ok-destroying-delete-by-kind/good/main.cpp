#include <cstddef>
#include <new>
#include <string>

struct Shape {
    int kind;
    void operator delete(Shape *s, std::destroying_delete_t);

    static void *operator new(std::size_t n) {
        return ::operator new(n);
    }
};

struct Label : Shape {
    std::string text;

    Label() : Shape{1} {}
};

void Shape::operator delete(Shape *s, std::destroying_delete_t) {
    if (s->kind == 1)
        static_cast<Label *>(s)->~Label();
    else
        s->~Shape();
    ::operator delete(s);
}

int main() {
    Shape *all[] = {new Label, new Shape{0}};
    for (Shape *s : all)
        delete s;
}
