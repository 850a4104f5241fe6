// An arena records a destructor for each object that needs one and runs them before it frees its block.
#include <cstddef>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

class Arena {
    struct Cleanup { void *object; void (*destroy)(void *); };
    char *block_ = new char[1024];
    std::size_t used_ = 0;
    std::vector<Cleanup> cleanups_;
public:
    template <class T> T *make() {
        T *object = new (block_ + used_) T();
        used_ += (sizeof(T) + 15) / 16 * 16;
        if (!std::is_trivially_destructible<T>::value)
            cleanups_.push_back({object, [](void *p) { static_cast<T *>(p)->~T(); }});
        return object;
    }
    ~Arena() {
        for (auto it = cleanups_.rbegin(); it != cleanups_.rend(); ++it) it->destroy(it->object);
        delete[] block_;
    }
};

int main() {
    Arena arena;
    arena.make<std::string>()->assign(64, 'a');
    return *arena.make<int>();
}
