#include "tex.h"

int main() {
    Texture grass(64);
}
