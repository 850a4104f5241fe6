#include <variant>

class Source {
    std::variant<const char *, char *> text_;

public:
    explicit Source(const char *literal) : text_(literal) {}

    explicit Source(int size) : text_(new char[size]()) {}

    char first() const {
        return std::visit(
            [](auto *p) {
                return *p;
            },
            text_);
    }

    ~Source() {
        if (text_.index() == 1)
            delete[] std::get<1>(text_);
    }
};

int main() {
    Source builtin("void main() {}");
    Source loaded(64);
    return builtin.first() == loaded.first();
}
