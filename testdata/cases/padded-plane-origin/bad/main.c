#include "plane.h"

int main(void) {
    struct plane p;
    plane_init(&p);
    p.origin[-1] = 9;
    plane_done(&p);
}
