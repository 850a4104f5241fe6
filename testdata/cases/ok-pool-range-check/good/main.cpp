#include "pool.h"

int main() {
    Msg *m[3] = {acquire(), acquire(), acquire()};
    for (Msg *x : m)
        recycle(x);
}
