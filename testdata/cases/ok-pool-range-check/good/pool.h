#pragma once
#include <string>

struct Msg {
    std::string body;
};

Msg *acquire();
void recycle(Msg *m);
