#pragma once
#include <stddef.h>

struct table { int *slots; };
struct table *table_new(size_t size);
