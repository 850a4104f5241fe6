#include "filter.h"
#include <cstdlib>
#include <new>
#include <string>

struct filter { int flags; std::string expression; };
filter *filter_open(const char *expression) {
    filter *f = static_cast<filter *>(std::calloc(1, sizeof(filter)));
    if (!f) return nullptr;
    new (&f->expression) std::string(expression); // expect: placement-no-destructor
    return f;
}
void filter_close(filter *f) {
    std::free(f);
}
