#pragma once
#include <stdint.h>

typedef uint64_t value;
value box_text(const char *s);
void value_drop(value v);
