/* The scanner follows the language's rules for comments and literals, and takes any other bytes as they come. */
#include "report/scanner.h"

#include "support/text.h"

#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

static bool is_newline(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

/* Past a backslash that joins two lines, or `at` itself if there is none. */
static const char *skip_splice(const char *at) {
    if (*at != '\\')
        return at;
    const char *next = at + 1 + strspn(at + 1, " \t");
    if (!is_newline(*next))
        return at;
    return next + (next[0] == '\r' && next[1] == '\n' ? 2 : 1);
}

/* Up to the end of the line or, if `quote` is not NUL, past the first such quote that is not escaped. */
static const char *skip_line(const char *at, const char *end, char quote) {
    while (at < end && !is_newline(*at)) {
        if (quote && *at == quote)
            return at + 1;
        const char *joined = skip_splice(at);
        at = joined != at ? joined : at + (quote && *at == '\\' ? 2 : 1);
    }
    return MIN(at, end);
}

static const char *skip_past(const char *at, const char *end, const char *closer) {
    const char *found = memmem(at, (size_t)(end - at), closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

static const char *skip_raw_string(const char *quote, const char *end) {
    const char *open = memchr(quote, '(', MIN((size_t)(end - quote), LONGEST_RAW_DELIMITER + 2));
    if (!open)
        return skip_line(quote + 1, end, '"');
    char closer[LONGEST_RAW_DELIMITER + 3];
    g_snprintf(closer, sizeof closer, ")%.*s\"", (int)(open - quote - 1), quote + 1);
    return skip_past(open, end, closer);
}

static Token scan_word(const char *start, const char *end) {
    bool is_number = g_ascii_isdigit(*start);
    Token token = {is_number ? TOKEN_LITERAL : TOKEN_WORD, start, start};
    while (is_word_byte(*token.end) || (is_number && *token.end == '\'' && g_ascii_isalnum(token.end[1])))
        token.end++;
    if (*token.end == '"' && token_is_any(&token, "R LR uR UR u8R"))
        return (Token){TOKEN_LITERAL, start, skip_raw_string(token.end, end)};
    return token;
}

static Token scan_token(const char *at, const char *end) {
    if (at[0] == '/' && at[1] == '/')
        return (Token){TOKEN_COMMENT, at, skip_line(at, end, '\0')};
    if (at[0] == '/' && at[1] == '*')
        return (Token){TOKEN_COMMENT, at, skip_past(at + 2, end, "*/")};
    if (*at == '"' || *at == '\'')
        return (Token){TOKEN_LITERAL, at, skip_line(at + 1, end, *at)};
    if (is_word_byte(*at))
        return scan_word(at, end);
    bool is_pair = (at[0] == ':' && at[1] == ':') || (at[0] == '-' && at[1] == '>');
    return (Token){*at == '#' ? TOKEN_DIRECTIVE : TOKEN_SYMBOL, at, at + (is_pair ? 2 : 1)};
}

static GArray *start_list(const char *text) {
    GArray *list = g_array_new(false, false, sizeof(Token));
    return g_array_append_vals(list, &(Token){TOKEN_EDGE, text, text}, 1);
}

static Tokens finish_list(GArray *list, const char *end, Arena *arena) {
    g_array_append_vals(list, &(Token){TOKEN_EDGE, end, end}, 1);
    const Token *kept = arena_copy(arena, list->data, list->len * sizeof(Token));
    Tokens tokens = {kept + 1, kept + list->len - 1};
    g_array_unref(list);
    return tokens;
}

void scan_tokens(const char *text, size_t length, Arena *arena, Tokens *code, Tokens *comments) {
    const char *end = text + length;
    const char *at = text + text_mark_length(text, length);
    GArray *code_list = start_list(at);
    GArray *comment_list = start_list(at);
    bool in_directive = false;
    while (at < end) {
        if (skip_splice(at) != at) {
            at = skip_splice(at);
        } else if ((unsigned char)*at <= ' ') {
            in_directive &= !is_newline(*at++);
        } else {
            Token token = scan_token(at, end);
            if (token.kind == TOKEN_COMMENT)
                g_array_append_val(comment_list, token);
            else if (in_directive)
                g_array_index(code_list, Token, code_list->len - 1).end = token.end;
            else
                g_array_append_val(code_list, token);
            in_directive |= token.kind == TOKEN_DIRECTIVE;
            at = token.end;
        }
    }
    *code = finish_list(code_list, end, arena);
    *comments = finish_list(comment_list, end, arena);
}

const Token *tokens_from(Tokens tokens, const char *position) {
    while (tokens.first < tokens.end) {
        const Token *middle = tokens.first + (tokens.end - tokens.first) / 2;
        if (middle->start < position)
            tokens.first = middle + 1;
        else
            tokens.end = middle;
    }
    return tokens.first;
}

static bool token_spells(const Token *token, const char *text, size_t length) {
    return (size_t)(token->end - token->start) == length && memcmp(token->start, text, length) == 0;
}

bool token_is(const Token *token, const char *text) {
    return token->kind != TOKEN_EDGE && token_spells(token, text, strlen(text));
}

bool token_is_any(const Token *token, const char *texts) {
    while (*texts) {
        size_t length = strcspn(texts, " ");
        if (token_spells(token, texts, length))
            return true;
        texts += length + (texts[length] == ' ');
    }
    return false;
}

bool tokens_are_equal(const Token *a, const Token *b) {
    return token_spells(a, b->start, (size_t)(b->end - b->start));
}

const Token *token_partner(const Token *bracket) {
    static const char pairs[] = "()[]{}";
    const char *own = bracket->kind == TOKEN_SYMBOL ? strchr(pairs, *bracket->start) : NULL;
    if (!own)
        return NULL;
    int step = (own - pairs) % 2 == 0 ? 1 : -1;
    size_t depth = 0;
    for (const Token *token = bracket; token->kind != TOKEN_EDGE; token += step) {
        if (*token->start == *own)
            depth++;
        else if (*token->start == own[step] && --depth == 0)
            return token;
    }
    return NULL;
}
