// Corrected form of: factories in a table of function pointers return derived nodes that are deleted through a plain base.
#include "nodes.h"

int main(int argc, char **) {
    Node *node = make_node(argc);
    delete node;
}
