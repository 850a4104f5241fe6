// Corrected form of: a project's own scalar owner is used rightly for an object and wrongly for an array.
#include "scoped.h"
#include <memory>

int main() {
    Scoped<wchar_t> letter(new wchar_t(L'x'));
    std::unique_ptr<wchar_t[]> path(new wchar_t[260]);
    path.get()[0] = *letter.get();
}
