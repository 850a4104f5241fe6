// A class's throwing operator new passes on the null that its pool returns when it is empty.
#include "packet.h"

alignas(16) static char slots[2][32];
static int used;
void *pool_take() { return used < 2 ? slots[used++] : nullptr; }
void pool_give(void *) { --used; }
