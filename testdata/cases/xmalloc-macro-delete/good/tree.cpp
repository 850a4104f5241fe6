#include "tree.h"
#include <cstdlib>

void tree_insert(Tree **root, int key) {
    while (*root) root = key < (*root)->key ? &(*root)->left : &(*root)->right;
    *root = XNEW(Tree);
    (*root)->key = key;
}
void tree_destroy(Tree *root) {
    if (!root) return;
    tree_destroy(root->left);
    tree_destroy(root->right);
    std::free(root);
}
