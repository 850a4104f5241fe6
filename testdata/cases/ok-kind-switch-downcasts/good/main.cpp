// Nodes have no virtual destructor, and a switch on their kind deletes each as its own class.
#include "ast.h"

int main() { destroy(sum(number(1), sum(number(2), number(3)))); }
