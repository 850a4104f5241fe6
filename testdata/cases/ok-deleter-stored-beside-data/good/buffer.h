#pragma once

struct Buffer { void *data; void (*release)(void *); };
Buffer from_heap();
Buffer from_array();
Buffer from_static();
void buffer_drop(Buffer &buffer);
