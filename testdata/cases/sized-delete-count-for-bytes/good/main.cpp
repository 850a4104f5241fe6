// Corrected form of: a sized operator delete is given the element count in place of the byte count.
#include <cstddef>
#include <new>

template <class T, std::size_t Count> class Block {
public:
    Block() : items_(static_cast<T *>(::operator new(Count * sizeof(T)))) {}
    ~Block() { ::operator delete(items_, Count * sizeof(T)); }
    T *items() { return items_; }
private:
    T *items_;
};

int main() {
    Block<long, 8> block;
    block.items()[0] = 1;
}
