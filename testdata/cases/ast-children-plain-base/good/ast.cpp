#include "ast.h"

Call::~Call() {
    while (!args.empty()) {
        delete args.back();
        args.pop_back();
    }
}

void parseArgs(Call &c, const char *s) {
    for (; *s; ++s) {
        Name *n = new Name;
        n->id = *s;
        c.args.push_back(n);
    }
}
