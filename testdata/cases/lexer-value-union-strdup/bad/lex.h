#pragma once

union Semantic {
    long number;
    char *text;
};

extern Semantic lval;

enum { END, NUMBER, WORD };

int lex(const char *word);
