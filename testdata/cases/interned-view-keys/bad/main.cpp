#include "atoms.h"

int main() {
    Atoms a;
    a.intern("if");
    return a.intern("else") != 1;
}
