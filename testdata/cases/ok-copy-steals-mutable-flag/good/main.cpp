#include <cstdio>
#include <cstdlib>
#include <cstring>

class Result {
    char *text_;
    mutable bool owner_;

public:
    explicit Result(const char *s) : text_(strdup(s)), owner_(true) {}

    Result(const Result &o) : text_(o.text_), owner_(o.owner_) {
        o.owner_ = false;
    }

    ~Result() {
        if (owner_)
            free(text_);
    }

    const char *text() const {
        return text_;
    }
};

static void show(Result r) {
    puts(r.text());
}

int main() {
    Result a("ok");
    Result b(a);
    show(b);
}
