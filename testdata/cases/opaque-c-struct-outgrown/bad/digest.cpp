// A C header's opaque storage is smaller than the C++ object that the library builds in it.
#include "digest.h"
#include <new>

struct Sha { unsigned long long words[8] = {}, length = 0; };
void digest_init(struct digest *digest) { new (digest->opaque) Sha; } // expect: placement-storage
