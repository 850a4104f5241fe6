#include "texture.h"
#include <cstddef>
#include <new>

void *Tracked::operator new(std::size_t size) { return static_cast<char *>(::operator new(size + 16)) + 16; }
void Tracked::operator delete(void *block) { ::operator delete(static_cast<char *>(block) - 16); }
void Texture::unref() {
    if (--references_ == 0) delete this;
}
