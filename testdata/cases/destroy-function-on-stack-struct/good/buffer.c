#include "buffer.h"
#include <stdlib.h>

void buffer_release(struct buffer *buffer) { free(buffer->bytes); }
void buffer_free(struct buffer *buffer) {
    buffer_release(buffer);
    free(buffer);
}
