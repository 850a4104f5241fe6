#include "lex.h"
#include <cstdio>

int main() {
    Semantic stack[4];
    int top = 0;
    if (lex("width") != WORD)
        return 1;
    stack[top++] = lval;
    puts(stack[top - 1].text);
    delete[] stack[--top].text; // expect: family-mismatch
}
