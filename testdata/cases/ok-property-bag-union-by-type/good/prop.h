#pragma once

struct Prop {
    enum Type { Name, Curve, Scale } type;

    void *data;
};

void clear(Prop &p);
