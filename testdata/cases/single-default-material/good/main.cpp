#include "model.h"

int main() {
    Model a, b;
    importObj(a, 3);
    importStl(b);
}
