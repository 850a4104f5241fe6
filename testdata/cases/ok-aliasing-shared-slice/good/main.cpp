#include <memory>

struct Slice {
    std::shared_ptr<char> bytes;
    int size;

    Slice from(int at) const {
        return {std::shared_ptr<char>(bytes, bytes.get() + at), size - at};
    }
};

static Slice allocate(int n) {
    return {std::shared_ptr<char>(new char[n](), std::default_delete<char[]>()), n};
}

static Slice wrap(char *p, int n) {
    return {std::shared_ptr<char>(std::shared_ptr<void>(), p), n};
}

int main() {
    char local[8] = {};
    Slice a = allocate(32).from(4);
    Slice b = wrap(local, 8).from(2);
    return *a.bytes + *b.bytes;
}
