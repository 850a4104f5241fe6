// Corrected form of: a C list is given free as its item destructor, and C++ code fills it with objects from new.
#include "list.h"

struct Point { int x, y; };

int main() {
    list points;
    list_init(&points, [](void *item) { delete static_cast<Point *>(item); });
    list_push(&points, new Point{1, 2});
    list_clear(&points);
}
