#include "mesh.h"

Mesh loadSkinned(int n) {
    Mesh m;
    m.vertices = new Skinned[n]();
    m.stride = sizeof(Skinned);
    return m;
}

void unloadSkinned(Mesh m) {
    delete[] m.vertices; // expect: type-mismatch
}
