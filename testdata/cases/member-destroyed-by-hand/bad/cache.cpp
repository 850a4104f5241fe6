// A destructor calls a member's destructor, which then runs again.
#include "cache.h"

Cache::~Cache() {
    entries.~vector(); // expect: double-destroy
}
