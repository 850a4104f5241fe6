#include "token.h"
#include <new>

Token::Token(const char *s) : isText(true) {
    new (&text) Text(s);
}

Token::Token(int n) : isText(false) {
    new (&list) List(n);
}

Token::~Token() {
    if (isText)
        text.~Text();
    else
        list.~List();
}
