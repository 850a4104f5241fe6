// An interface with a protected destructor is released by a virtual method of the concrete class.
#include <atomic>

struct Unknown {
    virtual void add_ref() = 0;
    virtual void release() = 0;
protected:
    ~Unknown() = default;
};
class Decoder final : public Unknown {
    std::atomic<int> references_{1};
public:
    void add_ref() override { references_.fetch_add(1); }
    void release() override { if (references_.fetch_sub(1) == 1) delete this; }
};

int main() {
    Unknown *decoder = new Decoder;
    decoder->add_ref();
    decoder->release();
    decoder->release();
}
