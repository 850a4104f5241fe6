// One owner template takes its release from a policy, and a specialisation handles arrays.
#include "owner.h"
#include <cstring>

void Record::fill() {
    initial.held = new char('a');
    name.held = new char[8];
    path.held = strdup("a");
}
