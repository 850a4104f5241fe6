#include "undo.h"
#include <initializer_list>

int main() {
    History h;
    for (const char *s : {"a", "ab", "abc"})
        h.record(s);
}
