// A char buffer gets its alignment from the union around it, and large types go to the heap.
#include <new>
#include <string>

template <class T> class Box {
    union { char bytes[16]; long double aligner; } room_;
    T *value_;
public:
    Box() {
        if (sizeof(T) <= sizeof room_.bytes) value_ = new (room_.bytes) T();
        else value_ = new T();
    }
    ~Box() {
        if (static_cast<void *>(value_) == room_.bytes) value_->~T();
        else delete value_;
    }
};

int main() {
    Box<double> small;
    Box<std::string> large;
}
