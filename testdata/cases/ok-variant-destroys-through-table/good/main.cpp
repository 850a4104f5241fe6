// A variant destroys its current alternative through a table of functions.
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

template <class... Types> class Variant {
    std::aligned_union_t<1, Types...> room_;
    int index_ = -1;
    template <class T> static void destroy(void *room) { static_cast<T *>(room)->~T(); }
    void clear() {
        static void (*const table[])(void *) = {destroy<Types>...};
        if (index_ >= 0) table[index_](&room_);
    }
public:
    template <int Index, class T> void set(T value) { clear(); new (&room_) T(std::move(value)); index_ = Index; }
    ~Variant() { clear(); }
};

int main() {
    Variant<std::string, std::vector<int>> value;
    value.set<0>(std::string(64, 'v'));
    value.set<1>(std::vector<int>(4));
}
