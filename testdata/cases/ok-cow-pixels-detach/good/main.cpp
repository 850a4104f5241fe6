#include "img.h"

int main() {
    Image a;
    Image b(a), c(a);
    b.set(2);
}
