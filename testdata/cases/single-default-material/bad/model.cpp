#include "model.h"

Model::~Model() {
    delete[] materials; // expect: array-mismatch
}

void importStl(Model &m) {
    m.materials = new Material;
    m.count = 1;
}

void importObj(Model &m, int n) {
    m.materials = new Material[n];
    m.count = n;
}
