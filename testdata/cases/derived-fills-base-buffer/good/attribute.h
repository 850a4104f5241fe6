#pragma once

class Attribute {
public:
    virtual ~Attribute();
protected:
    float *values_ = nullptr;
};
struct Colour : Attribute { Colour(); };
struct Opacity : Attribute { Opacity(); };
