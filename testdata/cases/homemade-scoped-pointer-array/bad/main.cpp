// A project's own scalar owner is used rightly for an object and wrongly for an array.
#include "scoped.h"

int main() {
    Scoped<wchar_t> letter(new wchar_t(L'x'));
    Scoped<wchar_t> path(new wchar_t[260]); // expect: array-mismatch
    path.get()[0] = *letter.get();
}
