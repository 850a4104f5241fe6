// Checks every form of operator new and delete, and the malloc family, against their contracts. Prints each check
// that fails. Also builds with -fno-exceptions, and with -DPLUGIN as a library for a C host.
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <malloc.h>
#include <new>

namespace {

int failures;
const char *form_name = "";

#define CHECK(condition) ((condition) ? 0 : (++failures, std::printf("%s, line %d\n", form_name, __LINE__)))

constexpr std::align_val_t wide{256};
const std::nothrow_t &quiet = std::nothrow;

struct NewForm {
    const char *name;
    void *(*allocate)(std::size_t);
    int chain; // which delete forms suit it
    bool is_nothrow;
};

const NewForm new_forms[] = {
    {"new", [](std::size_t n) { return operator new(n); }, 0, false},
    {"nothrow new", [](std::size_t n) { return operator new(n, quiet); }, 0, true},
    {"new[]", [](std::size_t n) { return operator new[](n); }, 1, false},
    {"nothrow new[]", [](std::size_t n) { return operator new[](n, quiet); }, 1, true},
    {"aligned new", [](std::size_t n) { return operator new(n, wide); }, 2, false},
    {"aligned nothrow new", [](std::size_t n) { return operator new(n, wide, quiet); }, 2, true},
    {"aligned new[]", [](std::size_t n) { return operator new[](n, wide); }, 3, false},
    {"aligned nothrow new[]", [](std::size_t n) { return operator new[](n, wide, quiet); }, 3, true},
};

void (*const delete_forms[4][3])(void *, std::size_t) = {
    {[](void *p, std::size_t) { operator delete(p); }, [](void *p, std::size_t n) { operator delete(p, n); },
     [](void *p, std::size_t) { operator delete(p, quiet); }},
    {[](void *p, std::size_t) { operator delete[](p); }, [](void *p, std::size_t n) { operator delete[](p, n); },
     [](void *p, std::size_t) { operator delete[](p, quiet); }},
    {[](void *p, std::size_t) { operator delete(p, wide); },
     [](void *p, std::size_t n) { operator delete(p, n, wide); },
     [](void *p, std::size_t) { operator delete(p, wide, quiet); }},
    {[](void *p, std::size_t) { operator delete[](p, wide); },
     [](void *p, std::size_t n) { operator delete[](p, n, wide); },
     [](void *p, std::size_t) { operator delete[](p, wide, quiet); }},
};

bool is_aligned(const void *pointer, std::size_t alignment) {
    return pointer && reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

void check_success(const NewForm &form) {
    const std::size_t sizes[] = {0, 1, 24, 65535, 65536, 1 << 22};
    for (auto release : delete_forms[form.chain]) {
        release(nullptr, 0);
        for (std::size_t size : sizes) {
            void *first = form.allocate(size), *second = form.allocate(size);
            CHECK(is_aligned(first, form.chain >= 2 ? 256 : __STDCPP_DEFAULT_NEW_ALIGNMENT__) && first != second);
            std::memset(first, 1, size);
            CHECK(malloc_usable_size(first) == size); // so this is the runtime's block, not glibc's
            release(first, size);
            CHECK(malloc_usable_size(first) == 0);
            release(second, size);
        }
    }
}

int handler_calls, live_exceptions;

struct Refusal : std::bad_alloc {
    Refusal() {
        ++live_exceptions;
    }
    Refusal(const Refusal &) : Refusal() {}
    ~Refusal() override {
        --live_exceptions;
    }
};

enum Outcome { BLOCK, NULL_POINTER, BAD_ALLOC, REFUSAL };

Outcome attempt(const NewForm &form, std::size_t size) {
#if __cpp_exceptions
    try {
        return form.allocate(size) ? BLOCK : NULL_POINTER;
    } catch (const Refusal &) {
        return REFUSAL;
    } catch (const std::bad_alloc &) {
        return BAD_ALLOC;
    }
#else
    return !form.is_nothrow ? BAD_ALLOC : form.allocate(size) ? BLOCK : NULL_POINTER;
#endif
}

void second_handler() {
    if (++handler_calls == 3)
        std::set_new_handler(nullptr);
}

void check_failure(const NewForm &form) {
    const Outcome failure = form.is_nothrow ? NULL_POINTER : BAD_ALLOC;
    for (std::size_t below_maximum = 0; below_maximum < 600; below_maximum += 7)
        CHECK(attempt(form, SIZE_MAX - below_maximum) == failure);
#if __cpp_exceptions
    handler_calls = 0;
    std::set_new_handler([] { std::set_new_handler(second_handler); });
    CHECK(attempt(form, SIZE_MAX / 2) == failure && handler_calls == 3);

    std::set_new_handler([] { throw Refusal(); });
    CHECK(attempt(form, SIZE_MAX / 2) == (form.is_nothrow ? NULL_POINTER : REFUSAL));
    CHECK(live_exceptions == 0 && std::uncaught_exceptions() == 0 && !std::current_exception());
    std::set_new_handler(nullptr);
#endif
}

int live_objects;

template <int Alignment> struct alignas(Alignment) Object {
    explicit Object([[maybe_unused]] bool throws = false) {
#if __cpp_exceptions
        if (throws)
            throw 1;
#endif
        ++live_objects;
    }
    ~Object() {
        --live_objects;
    }
};

template <class T> void check_expressions() {
    form_name = "expressions";
    delete new T;
    delete[] new T[3];
    delete[] new T[0];
    delete new (quiet) T;
    delete[] new (quiet) T[2];

    alignas(T) unsigned char room[2 * sizeof(T)];
    CHECK(operator new(1, room) == room &&operator new[](1, room) == room);
    operator delete(room, room);
    operator delete[](room, room);
    (new (room) T)->~T();
    T *pair = new (room) T[2];
    CHECK(static_cast<void *>(pair) == room && live_objects == 2);
    pair[1].~T();
    pair[0].~T();
#if __cpp_exceptions
    // A block that these leave behind shows as a leak.
    void (*const throwers[])() = {[] { (void)new T(true); }, [] { (void)new (quiet) T(true); },
                                  [] { (void)new (quiet) T[2]{T(false), T(true)}; }};
    for (auto thrower : throwers) {
        try {
            thrower();
            CHECK(false);
        } catch (int) {
        }
    }
#endif
    CHECK(live_objects == 0);
}

void check_malloc() {
    form_name = "malloc";
    volatile std::size_t huge = SIZE_MAX;
    // Through pointers, since an optimizer takes an unused allocation to have succeeded.
    void *(*volatile allocate)(std::size_t) = std::malloc;
    void *(*volatile allocate_zeroed)(std::size_t, std::size_t) = std::calloc;
    void *(*volatile allocate_pages)(std::size_t) = pvalloc;
    errno = 0;
    CHECK(!allocate(huge) && errno == ENOMEM && !allocate_zeroed(huge / 2 + 2, 2) && !allocate_pages(huge));
    char *text = strdup("kept");
    for (std::size_t size : {5, 100, 70000, 5000000, 200, 5}) {
        text = static_cast<char *>(std::realloc(text, size));
        CHECK(!std::realloc(text, huge) && std::strcmp(text, "kept") == 0 && malloc_usable_size(text) == size);
    }
    CHECK(!std::realloc(text, 0));
    for (std::size_t size : {100, 100000}) {
        std::free(std::memset(std::malloc(size), 1, size));
        char *zeroes = static_cast<char *>(std::calloc(size, 1));
        CHECK(!std::memchr(zeroes, 1, size));
        std::free(zeroes);
    }
    void *aligned = nullptr;
    CHECK(posix_memalign(&aligned, 24, 8) == EINVAL && posix_memalign(&aligned, 4096, 0) == 0);
    for (void *block : {aligned, std::aligned_alloc(4096, 4096), memalign(4096, 1), valloc(1), pvalloc(1)}) {
        CHECK(is_aligned(block, 4096));
        errno = EDOM;
        std::free(std::realloc(block, 9000));
        CHECK(errno == EDOM);
    }
}

} // namespace

extern "C" int check_conformance() {
    for (const NewForm &form : new_forms) {
        form_name = form.name;
        check_success(form);
        check_failure(form);
    }
    check_expressions<Object<1>>();
    check_expressions<Object<16>>();
    check_expressions<Object<128>>();
    check_malloc();
    return failures;
}

#ifndef PLUGIN
int main() {
    return check_conformance();
}
#endif
