#pragma once

struct Light {
    float power = 1;
};

class Scene {
public:
    void adopt(Light *l);
    ~Scene();

private:
    Light *sun_ = nullptr;
};
