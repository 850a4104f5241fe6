#include "scene.h"

void Scene::adopt(Light *l) {
    delete sun_;
    sun_ = l;
}

Scene::~Scene() {
    delete sun_;
}
