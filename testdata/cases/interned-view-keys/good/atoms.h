#pragma once
#include <map>
#include <string_view>

class Atoms {
public:
    int intern(const char *s);
    ~Atoms();

private:
    std::map<std::string_view, int> ids_;
};
