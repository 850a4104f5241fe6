// A reference count ends with ::delete, bypassing the operator delete that its class inherits.
#include "texture.h"

int main() { Texture::create()->unref(); }
