// Corrected form of: an object placed in an arena's inline storage is handed to a unique_ptr with the default deleter.
#include "arena.h"
#include <new>

struct Literal { int value = 0; };

int main() {
    Arena arena;
    Literal *node = new (arena) Literal;
    return node->value;
}
