#pragma once
#include <string>
#include <vector>

struct Token {
    using Text = std::string;
    using List = std::vector<int>;
    bool isText;

    union {
        Text text;
        List list;
    };

    explicit Token(const char *s);
    explicit Token(int n);
    ~Token();
};
