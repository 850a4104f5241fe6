// Corrected form of: a thread's start routine releases its array argument with scalar delete.
#include <cstdio>
#include <cstdlib>
#include <pthread.h>

static void *worker(void *argument) {
    int *range = static_cast<int *>(argument);
    std::printf("%d..%d\n", range[0], range[1]);
    delete[] range;
    return nullptr;
}

int main() {
    pthread_t thread;
    int *range = new int[2]{0, 9};
    if (pthread_create(&thread, nullptr, worker, range) != 0) std::abort();
    return pthread_join(thread, nullptr);
}
