#include "mesh.h"

int main() {
    unloadSkinned(loadSkinned(24));
}
