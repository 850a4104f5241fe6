#include <memory>
#include <new>
#include <string>

class Table {
    struct Bucket {
        bool full = false;
        alignas(std::string) char raw[sizeof(std::string)];
    };

    Bucket *buckets_ = new Bucket[8];

public:
    void insert(unsigned key, const char *v) {
        Bucket &b = buckets_[key % 8];
        if (b.full)
            return;
        new (b.raw) std::string(v);
        b.full = true;
    }

    void erase(unsigned key) {
        Bucket &b = buckets_[key % 8];
        if (b.full)
            std::destroy_at(reinterpret_cast<std::string *>(b.raw));
        b.full = false;
    }

    ~Table() {
        for (unsigned i = 0; i < 8; ++i)
            erase(i);
        delete[] buckets_;
    }
};

int main() {
    Table t;
    t.insert(3, "a value too long for inline storage");
    t.erase(3);
}
