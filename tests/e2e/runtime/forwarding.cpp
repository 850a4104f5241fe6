// Replaces the scalar operators, or with -DARRAYS the array ones, and prints how often the other forms arrive there.
#include <cstdio>
#include <cstdlib>
#include <new>

#ifdef ARRAYS
#define FORM []
#else
#define FORM
#endif

static int plain_new, plain_delete, aligned_new, aligned_delete;

void *operator new FORM(std::size_t size) {
    return ++plain_new, std::malloc(size);
}
void operator delete FORM(void *block) noexcept {
    ++plain_delete, std::free(block);
}
void *operator new FORM(std::size_t size, std::align_val_t alignment) {
    return ++aligned_new, std::aligned_alloc(static_cast<std::size_t>(alignment), size);
}
void operator delete FORM(void *block, std::align_val_t) noexcept {
    ++aligned_delete, std::free(block);
}

template <class... Alignment> static void use_every_form(Alignment... alignment) {
    operator delete(operator new(64, alignment...), alignment...);
    operator delete(operator new(64, alignment...), std::size_t{64}, alignment...);
    operator delete(operator new(64, alignment..., std::nothrow), alignment..., std::nothrow);
    operator delete[](operator new[](64, alignment...), alignment...);
    operator delete[](operator new[](64, alignment...), std::size_t{64}, alignment...);
    operator delete[](operator new[](64, alignment..., std::nothrow), alignment..., std::nothrow);
}

int main() {
    use_every_form();
    std::printf("%d %d %d %d\n", plain_new, plain_delete, aligned_new, aligned_delete);
    use_every_form(std::align_val_t{64});
    std::printf("%d %d %d %d\n", plain_new, plain_delete, aligned_new, aligned_delete);
}
