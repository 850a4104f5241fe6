#include "model.h"

Model::~Model() {
    delete[] materials;
}

void importStl(Model &m) {
    m.materials = new Material[1];
    m.count = 1;
}

void importObj(Model &m, int n) {
    m.materials = new Material[n];
    m.count = n;
}
