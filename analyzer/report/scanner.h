/* Splits C and C++ text into tokens, without preprocessing: enough to tell code from comments and literals. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>

typedef enum {
    TOKEN_EDGE,      /* stands before the first token and after the last, so that neighbours can always be read */
    TOKEN_WORD,      /* an identifier or keyword */
    TOKEN_LITERAL,   /* a number, character or string */
    TOKEN_SYMBOL,    /* one character, or :: or -> */
    TOKEN_DIRECTIVE, /* a whole preprocessor line */
    TOKEN_COMMENT,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start, *end;
} Token;

typedef struct {
    const Token *first, *end; /* `end` and first[-1] are edges */
} Tokens;

/* `text` must be NUL-terminated. */
void scan_tokens(const char *text, size_t length, Arena *arena, Tokens *code, Tokens *comments);

/* The first token that starts at or after `position`, or the end. */
const Token *tokens_from(Tokens tokens, const char *position);

bool token_is(const Token *token, const char *text);
/* `texts` are separated by spaces. */
bool token_is_any(const Token *token, const char *texts);
bool tokens_are_equal(const Token *a, const Token *b);
/* The other half of a (), [] or {} pair; NULL if there is none. */
const Token *token_partner(const Token *bracket);
