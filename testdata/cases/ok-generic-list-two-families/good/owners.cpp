#include "owners.h"
#include <cstdlib>
#include <cstring>

struct Point { int x; };
void Names::add(const char *name) { stack_push(&stack, strdup(name)); }
Names::~Names() { while (void *name = stack_pop(&stack)) std::free(name); }
void Points::add(int x) { stack_push(&stack, new Point{x}); }
Points::~Points() { while (void *point = stack_pop(&stack)) delete static_cast<Point *>(point); }
