#pragma once
#include <stddef.h>

struct region { unsigned char *base; size_t size; };
int region_map(struct region *region, size_t size);
void region_drop(struct region *region);
