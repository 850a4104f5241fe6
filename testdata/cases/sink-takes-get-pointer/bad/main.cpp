#include "scene.h"
#include <memory>

int main() {
    Scene s;
    auto sun = std::make_unique<Light>();
    sun->power = 4;
    s.adopt(sun.get());
}
