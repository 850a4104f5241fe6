#include "buffer.h"

void on_allocate(struct buffer *buffer) { buffer->base = malloc(buffer->length); }
void on_read(const struct buffer *buffer) { free(buffer->base); }
void send_bytes(const struct buffer *buffer) { (void)buffer; }
