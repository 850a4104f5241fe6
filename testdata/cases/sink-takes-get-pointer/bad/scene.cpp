#include "scene.h"
#include <cstdlib>

void Scene::adopt(Light *l) {
    delete sun_;
    sun_ = l;
}

Scene::~Scene() {
    delete sun_; // expect: double-free
}
