// A promise type supplies the operators for its coroutine's frame.
#include <cstddef>
#include <cstdlib>
#include <new>
#include <coroutine>

struct Task {
    struct promise_type {
        static void *operator new(std::size_t size) noexcept { return std::malloc(size); }
        static void operator delete(void *frame) { std::free(frame); }
        static Task get_return_object_on_allocation_failure() { return {}; }
        Task get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};

static Task count() {
    int *numbers = new int[4];
    co_await std::suspend_never{};
    delete[] numbers;
}

int main() { count(); }
