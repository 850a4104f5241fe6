#include <cstring>
#include <new>

class Name {
    struct Rep {
        int refs;
    };

    char *text_;

    Rep *rep() const {
        return reinterpret_cast<Rep *>(text_) - 1;
    }

public:
    explicit Name(const char *s) {
        char *raw = new char[sizeof(Rep) + strlen(s) + 1];
        new (raw) Rep{1};
        text_ = strcpy(raw + sizeof(Rep), s);
    }

    Name(const Name &o) : text_(o.text_) {
        ++rep()->refs;
    }

    ~Name() {
        if (--rep()->refs == 0)
            delete[] reinterpret_cast<char *>(rep());
    }
};

int main() {
    Name a("alpha");
    Name b = a;
}
