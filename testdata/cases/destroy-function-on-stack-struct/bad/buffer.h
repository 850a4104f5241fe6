#pragma once

struct buffer { char *bytes; };
void buffer_release(struct buffer *buffer);
void buffer_free(struct buffer *buffer);
