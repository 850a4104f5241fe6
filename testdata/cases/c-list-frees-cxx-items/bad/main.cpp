// A C list is given free as its item destructor, and C++ code fills it with objects from new.
#include "list.h"
#include <cstdlib>

struct Point { int x, y; };

int main() {
    list points;
    list_init(&points, free);
    list_push(&points, new Point{1, 2}); // expect: family-mismatch
    list_clear(&points);
}
