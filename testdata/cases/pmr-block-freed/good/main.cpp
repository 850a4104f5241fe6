#include <cstddef>
#include <cstring>
#include <memory_resource>

class Scratch {
public:
    Scratch(std::pmr::memory_resource *r, std::size_t n) : from_(r), size_(n) {
        data_ = from_->allocate(n);
    }

    ~Scratch() {
        from_->deallocate(data_, size_);
    }

    void clear() {
        memset(data_, 0, size_);
    }

private:
    std::pmr::memory_resource *from_;
    std::size_t size_;
    void *data_;
};

int main() {
    std::pmr::unsynchronized_pool_resource pool;
    Scratch s(&pool, 96);
    s.clear();
}
