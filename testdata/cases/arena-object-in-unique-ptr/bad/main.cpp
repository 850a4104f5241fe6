// An object placed in an arena's inline storage is handed to a unique_ptr with the default deleter.
#include "arena.h"
#include <memory>
#include <new>

struct Literal { int value = 0; };

int main() {
    Arena arena;
    std::unique_ptr<Literal> node(new (arena) Literal); // expect: placement-delete
    return node->value;
}
