#pragma once

struct Node {
    int kind;
};
Node *make_node(int kind);
