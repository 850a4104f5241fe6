#include "buffer.h"

static struct buffer greeting = {"hello", 5};

int main(int argc, char **argv) {
    struct buffer local = {argv[0], (size_t)argc};
    send_bytes(&greeting);
    send_bytes(&local);
    on_allocate(&local);
    on_read(&local);
}
