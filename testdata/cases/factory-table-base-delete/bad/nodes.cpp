#include "nodes.h"
#include <string>

struct Number : Node { double value; };
struct Word : Node { std::string text; };
template <class T> static Node *make() { return new T(); }
static Node *(*const factories[])() = {make<Number>, make<Word>};
Node *make_node(int kind) { return factories[kind & 1](); }
