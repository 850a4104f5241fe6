// A guard gives its block back to the manager that it was told of, and uses delete[] only without one.
#include <cstddef>
#include <new>

struct Manager {
    virtual ~Manager() = default;
    virtual void *take(std::size_t size) { return ::operator new(size); }
    virtual void give(void *block) { ::operator delete(block); }
};

class Guard {
public:
    Guard(char *data, Manager *manager) : data_(data), manager_(manager) {}
    void reset() {
        if (manager_)
            manager_->give(data_);
        else
            delete[] data_;
        data_ = nullptr;
    }

private:
    char *data_;
    Manager *manager_;
};

Guard *guard_new(Manager *manager) { return new Guard(static_cast<char *>(manager->take(64)), manager); }
