#pragma once
#include <string>

struct Material {
    std::string name;
};

struct Model {
    Material *materials = nullptr;
    int count = 0;
    ~Model();
};

void importStl(Model &m);
void importObj(Model &m, int n);
