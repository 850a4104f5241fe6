#pragma once

class Blob {
public:
    void use_empty();
    void copy(const char *text);
    ~Blob() { drop(); }
private:
    void drop();
    const char *data_ = nullptr;
    bool owned_ = false;
};
