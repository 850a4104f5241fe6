/* One structure describes static, automatic and heap bytes. */
#include <stdlib.h>

struct buffer {
    char *base;
    size_t length;
};

void send_bytes(const struct buffer *buffer);
void on_allocate(struct buffer *buffer);
void on_read(const struct buffer *buffer);
