#include "lex.h"
#include <cstring>

Semantic lval;

int lex(const char *word) {
    if (!*word)
        return END;
    if (*word >= '0' && *word <= '9') {
        lval.number = *word - '0';
        return NUMBER;
    }
    lval.text = strdup(word);
    return WORD;
}
