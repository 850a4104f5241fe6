// Copies of a handle share a counter, and the last one releases both blocks.

class Handle {
    int *count_ = new int(1);
    float *data_ = new float[4]();
public:
    Handle() = default;
    Handle(const Handle &other) : count_(other.count_), data_(other.data_) { ++*count_; }
    ~Handle() { if (--*count_ == 0) { delete count_; delete[] data_; } }
    float first() const { return data_[0]; }
};
static float peek(Handle handle) { return handle.first(); }

int main() {
    Handle a;
    Handle b = a;
    return peek(a) + peek(b) != 0;
}
