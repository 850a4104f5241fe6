#include "filter.h"
#include <cstdlib>
#include <new>
#include <string>

struct filter { int flags; std::string expression; };
filter *filter_open(const char *expression) {
    filter *f = static_cast<filter *>(std::calloc(1, sizeof(filter)));
    if (!f) return nullptr;
    new (&f->expression) std::string(expression);
    return f;
}
void filter_close(filter *f) {
    f->expression.~basic_string();
    std::free(f);
}
