// A tagged value releases one of its kinds with the other kind's function.
#include "value.h"
#include <cstdlib>
#include <cstring>

void Value::set_text(const char *source) { clear(); kind = TEXT; text = strdup(source); }
void Value::set_numbers(int count) { clear(); kind = NUMBERS; numbers = new double[count]; }
void Value::clear() {
    switch (kind) {
    case TEXT: std::free(text); break;
    case NUMBERS: std::free(numbers); break; // expect: family-mismatch
    case NONE: break;
    }
    kind = NONE;
}
