
#include <pthread.h>

struct ErrorState {
    int code;
    char message[64];
};

static pthread_key_t key;

static void dropState(void *p) {
    delete static_cast<ErrorState *>(p);
}

static void *worker(void *) {
    ErrorState *s = new ErrorState();
    pthread_setspecific(key, s);
    s->code = 2;
    return 0;
}

int main() {
    pthread_t t;
    if (pthread_key_create(&key, dropState))
        return 1;
    if (pthread_create(&t, 0, worker, 0))
        return 1;
    pthread_join(t, 0);
}
