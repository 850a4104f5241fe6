#pragma once
#include <cstdio>
#include <string>

class Port {
public:
    ~Port() { std::puts(name_.c_str()); }
    void close();
private:
    std::string name_ = std::string(64, 'p');
};
