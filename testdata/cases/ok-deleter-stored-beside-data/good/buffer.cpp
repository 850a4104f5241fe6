// Each buffer keeps the function that releases it, and three families share the field.
#include "buffer.h"
#include <cstdlib>

Buffer from_heap() { return {std::malloc(8), std::free}; }
Buffer from_array() { return {new char[8], [](void *data) { delete[] static_cast<char *>(data); }}; }
Buffer from_static() { static char bytes[8]; return {bytes, nullptr}; }
void buffer_drop(Buffer &buffer) { if (buffer.release) buffer.release(buffer.data); }
