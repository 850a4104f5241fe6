#include <new>
#include <string>

struct Scope {
    std::string name;
};

class Frame {
public:
    explicit Frame(const char *n) {
        scope_ = new (raw_) Scope{n};
    }

    void leave() {
        scope_->~Scope();
        scope_ = nullptr;
    }

    ~Frame() {
        if (scope_)
            scope_->~Scope();
    }

private:
    alignas(Scope) char raw_[sizeof(Scope)];
    Scope *scope_;
};

int main() {
    Frame f("function body of the main chunk");
    f.leave();
}
