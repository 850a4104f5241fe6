// A typed macro over a checking malloc wrapper feeds a tree whose nodes are deleted recursively.
#include "tree.h"
#include <initializer_list>

int main() {
    Tree *root = nullptr;
    for (int key : {2, 1, 3}) tree_insert(&root, key);
    tree_destroy(root);
}
