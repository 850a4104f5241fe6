/* An approximate lexer. Its mistakes cost time only: what it suggests is checked against Clang's own record. */
#include "project/outline.h"

#include <string.h>

typedef enum { TOKEN_END, TOKEN_NEWLINE, TOKEN_NAME, TOKEN_LITERAL, TOKEN_PUNCTUATION } TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    size_t length;
} Token;

typedef struct {
    const char *at, *end;
} Lexer;

static bool is_name_character(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

static bool skip_text(Lexer *lexer, const char *text) {
    size_t length = strlen(text);
    if ((size_t)(lexer->end - lexer->at) < length || memcmp(lexer->at, text, length) != 0)
        return false;
    lexer->at += length;
    return true;
}

static void skip_past(Lexer *lexer, const char *text, size_t length) {
    const char *found = memmem(lexer->at, (size_t)(lexer->end - lexer->at), text, length);
    lexer->at = found ? found + length : lexer->end;
}

static void skip_blanks(Lexer *lexer) {
    while (lexer->at < lexer->end) {
        char character = *lexer->at;
        if (character == ' ' || character == '\t' || character == '\r' || character == '\f') {
            lexer->at++;
        } else if (character == '/' && skip_text(lexer, "/*")) {
            skip_past(lexer, "*/", 2);
        } else if (character == '/' && skip_text(lexer, "//")) {
            const char *newline = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
            lexer->at = newline ? newline : lexer->end;
        } else if (character != '\\' || !(skip_text(lexer, "\\\n") || skip_text(lexer, "\\\r\n"))) {
            return;
        }
    }
}

static void skip_quoted(Lexer *lexer, char closing) {
    while (lexer->at < lexer->end && *lexer->at != '\n') {
        char character = *lexer->at++;
        if (character == closing)
            return;
        lexer->at += character == '\\' && lexer->at < lexer->end;
    }
}

/* After R": delimiter( ... )delimiter" */
static void skip_raw_string(Lexer *lexer) {
    enum { MAX_DELIMITER = 16 };
    char closing[MAX_DELIMITER + 2] = ")";
    size_t length = 1;
    while (lexer->at < lexer->end && *lexer->at != '(' && length <= MAX_DELIMITER)
        closing[length++] = *lexer->at++;
    closing[length++] = '"';
    skip_past(lexer, closing, length);
}

static Token next_token(Lexer *lexer) {
    skip_blanks(lexer);
    const char *start = lexer->at;
    if (start == lexer->end)
        return (Token){TOKEN_END, start, 0};
    TokenKind kind = *lexer->at++ == '\n' ? TOKEN_NEWLINE : TOKEN_PUNCTUATION;
    if (is_name_character(*start)) {
        kind = g_ascii_isdigit(*start) ? TOKEN_LITERAL : TOKEN_NAME;
        while (lexer->at < lexer->end &&
               (is_name_character(*lexer->at) || (kind == TOKEN_LITERAL && *lexer->at == '\'')))
            lexer->at++;
        if (lexer->at[-1] == 'R' && lexer->at - start <= 3 && skip_text(lexer, "\"")) {
            kind = TOKEN_LITERAL;
            skip_raw_string(lexer);
        }
    } else if (*start == '"' || *start == '\'') {
        kind = TOKEN_LITERAL;
        skip_quoted(lexer, *start);
    }
    return (Token){kind, start, (size_t)(lexer->at - start)};
}

void outline_visit_identifiers(const char *text, size_t length,
                               void (*visit)(const char *name, size_t length, void *data), void *data) {
    Lexer lexer = {text, text + length};
    for (Token token; (token = next_token(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_NAME)
            visit(token.text, token.length, data);
}

/* ---- Directives ---- */

typedef struct {
    Lexer lexer;
    Arena *arena;
    Outline outline;
    GArray *includes, *undefines;
    const char *counted; /* `line` is that of this position */
    uint32_t line;
    unsigned conditions, braces, extern_braces, packing;
    Token guard; /* the name in an #ifndef that precedes all code */
    const char *if_defined;
    bool in_guard, is_once;
} Scan;

static bool is(Token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

static bool ends_line(Token token) {
    return token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE;
}

/* Stays before the end of the line. */
static Token next_on_line(Scan *scan) {
    Token token = next_token(&scan->lexer);
    if (ends_line(token))
        scan->lexer.at = token.text;
    return token;
}

static char *keep(Scan *scan, const char *text, size_t length) {
    return memcpy(arena_alloc(scan->arena, length + 1), text, length);
}

static uint32_t line_of(Scan *scan, Token token) {
    for (; scan->counted < token.text; scan->counted++)
        scan->line += *scan->counted == '\n';
    return scan->line;
}

static void scan_header_name(Scan *scan, Token directive) {
    Token token = next_on_line(scan);
    bool is_angled = is(token, "<");
    if (is_angled)
        skip_quoted(&scan->lexer, '>');
    size_t length = (size_t)(scan->lexer.at - token.text);
    if (length < 3 || (!is_angled && token.text[0] != '"'))
        return;
    unsigned conditions = scan->conditions - scan->in_guard;
    OutlineInclude include = {.name = keep(scan, token.text + 1, length - 2),
                              .line = line_of(scan, token),
                              .nesting = (scan->extern_braces ? NESTED_IN_EXTERN_C : 0) |
                                         (scan->braces || scan->packing ? NESTED_OTHERWISE : 0),
                              .is_angled = is_angled,
                              .is_import = is(directive, "import"),
                              .is_probe = is(directive, "__has_include"),
                              .is_conditional = conditions > 0,
                              .if_defined = conditions == 1 ? scan->if_defined : NULL};
    g_array_append_val(scan->includes, include);
}

/* Finds the lone macro of `#ifdef X`, `#if X`, `#if defined(X)` and their negations. */
static void scan_condition(Scan *scan, bool is_negated) {
    Token name = {0};
    unsigned others = 0;
    for (Token token; !ends_line(token = next_on_line(scan));) {
        if (is(token, "__has_include") && is(next_on_line(scan), "(")) {
            scan_header_name(scan, token);
            others++;
        } else if (is(token, "!")) {
            is_negated = !is_negated;
        } else if (token.kind == TOKEN_NAME && !name.length && !is(token, "defined")) {
            name = token;
        } else {
            others += !is(token, "defined") && !is(token, "(") && !is(token, ")");
        }
    }
    bool is_simple = name.length && !others;
    if (is_simple && is_negated && scan->conditions == 1 && !scan->outline.has_code && !scan->outline.has_guard)
        scan->guard = name;
    if (scan->conditions - scan->in_guard == 1)
        scan->if_defined = is_simple && !is_negated ? keep(scan, name.text, name.length) : NULL;
}

static void scan_define(Scan *scan, Token name) {
    if (scan->guard.length == name.length && name.length && memcmp(scan->guard.text, name.text, name.length) == 0)
        scan->in_guard = true;
}

static void scan_undefine(Scan *scan, Token name) {
    OutlineUndefine undefine = {keep(scan, name.text, name.length), line_of(scan, name),
                                scan->conditions > scan->in_guard};
    g_array_append_val(scan->undefines, undefine);
}

static void scan_pragma(Scan *scan) {
    Token name = next_on_line(scan);
    if (is(name, "once"))
        scan->is_once = true;
    if (!is(name, "pack") || !is(next_on_line(scan), "("))
        return;
    Token action = next_on_line(scan);
    if (is(action, "pop") || is(action, ")"))
        scan->packing -= scan->packing > 0;
    else if (is(action, "push") || !scan->packing)
        scan->packing++;
}

static void scan_endif(Scan *scan) {
    scan->conditions -= scan->conditions > 0;
    if (scan->conditions)
        return;
    scan->outline.has_guard |= scan->in_guard;
    scan->in_guard = false;
    scan->guard.length = 0;
}

static void scan_directive(Scan *scan) {
    Token name = next_on_line(scan);
    if (is(name, "include") || is(name, "import")) {
        scan_header_name(scan, name);
    } else if (is(name, "if") || is(name, "ifdef") || is(name, "ifndef")) {
        scan->conditions++;
        scan_condition(scan, is(name, "ifndef"));
    } else if (is(name, "elif") || is(name, "else")) {
        scan_condition(scan, false);
        scan->if_defined = NULL;
    } else if (is(name, "endif")) {
        scan_endif(scan);
    } else if (is(name, "define")) {
        scan_define(scan, next_on_line(scan));
    } else if (is(name, "undef")) {
        scan_undefine(scan, next_on_line(scan));
    } else if (is(name, "pragma")) {
        scan_pragma(scan);
    }
    while (!ends_line(next_on_line(scan)))
        continue;
}

static void scan_code(Scan *scan, Token token, Token previous) {
    scan->outline.has_code = true;
    scan->outline.has_guard = false; /* that #ifndef only gave a macro its default */
    bool follows_c = is(previous, "\"C\"");
    scan->outline.has_extern_c |= follows_c;
    if (is(token, "{")) {
        scan->extern_braces += follows_c && !scan->braces;
        scan->braces += !follows_c || scan->braces;
    } else if (is(token, "}") && scan->braces) {
        scan->braces--;
    } else if (is(token, "}")) {
        scan->extern_braces -= scan->extern_braces > 0;
    }
}

const Outline *outline_scan(Arena *arena, const char *text, size_t length) {
    g_autoptr(GArray) includes = g_array_new(FALSE, FALSE, sizeof(OutlineInclude));
    g_autoptr(GArray) undefines = g_array_new(FALSE, FALSE, sizeof(OutlineUndefine));
    Scan scan = {{text, text + length},  arena,           .includes = includes,
                 .undefines = undefines, .counted = text, .line = 1};
    skip_text(&scan.lexer, "\xEF\xBB\xBF");
    Token previous = {0};
    for (Token token; (token = next_token(&scan.lexer)).kind != TOKEN_END;) {
        if (is(token, "#")) {
            scan_directive(&scan);
        } else if (token.kind != TOKEN_NEWLINE) {
            scan_code(&scan, token, previous);
            previous = token;
        }
    }
    scan.outline.undefines = arena_copy(arena, undefines->data, undefines->len * sizeof(OutlineUndefine));
    scan.outline.undefine_count = undefines->len;
    scan.outline.includes = arena_copy(arena, includes->data, includes->len * sizeof(OutlineInclude));
    scan.outline.include_count = includes->len;
    scan.outline.has_guard |= scan.is_once;
    scan.outline.leaves_packing = scan.packing > 0;
    return arena_copy(arena, &scan.outline, sizeof scan.outline);
}
