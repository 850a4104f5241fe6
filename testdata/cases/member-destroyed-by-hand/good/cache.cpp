// Corrected form of: a destructor calls a member's destructor, which then runs again.
#include "cache.h"

Cache::~Cache() {
    entries.clear();
}
