#include "cache.h"

int main() {
    Assets a;
    a.load(3);
    a.evict(3);
}
