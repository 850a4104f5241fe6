#pragma once
#include <string>
#include <vector>

struct Node {
    int kind = 0;

    ~Node() {}
};

struct Name : Node {
    std::string id;
};

struct Call {
    std::vector<Node *> args;
    ~Call();
};

void parseArgs(Call &c, const char *s);
