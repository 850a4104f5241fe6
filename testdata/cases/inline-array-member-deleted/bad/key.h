#pragma once

class Key {
public:
    Key();
    ~Key();
private:
    unsigned char inline_[32];
    unsigned char *bytes_;
};
