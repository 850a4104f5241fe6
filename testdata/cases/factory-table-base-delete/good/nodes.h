#pragma once

struct Node {
    virtual ~Node() {}
    int kind;
};
Node *make_node(int kind);
