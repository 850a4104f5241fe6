/* Wraps expressions in preprocessed C++, where macros are gone and each template is written once. The compiler then
 * tells the probes the real types, for every instantiation. */
#include "reproduce/compile/instrument.h"

#include "report/scanner.h"
#include "runtime/probes/protocol.h"
#include "support/path.h"

#include <string.h>

#define PROBE " ::allocmatch_probe::"

typedef struct {
    const char *before, *after; /* text to insert */
    bool is_system, is_in_storage_file;
} Annotation;

typedef struct {
    Arena *arena;
    const Plan *plan;
    Wrapping wrapping;
    Tokens tokens; /* without directives */
    Annotation *annotations;
    int site_count;
} Rewriter;

static Annotation *annotation_of(const Rewriter *rewriter, const Token *token) {
    return &rewriter->annotations[token - rewriter->tokens.first];
}

/* An expression is wrapped before those inside it. */
static void wrap(Rewriter *rewriter, const Token *first, const Token *last, const char *before, const char *after) {
    Annotation *opening = annotation_of(rewriter, first), *closing = annotation_of(rewriter, last);
    opening->before = arena_printf(rewriter->arena, "%s%s", opening->before ? opening->before : "", before);
    closing->after = arena_printf(rewriter->arena, "%s%s", after, closing->after ? closing->after : "");
}

/* ---- Line markers: # 12 "path" 1 3 ---- */

static void read_marker(const Rewriter *rewriter, const Token *marker, const char *directory, Annotation *state) {
    g_autofree char *text = g_strndup(marker->start, (size_t)(marker->end - marker->start));
    char *open = strchr(text, '"'), *close = strrchr(text, '"');
    if (open == close || !g_ascii_isdigit(text[strspn(text, "# ")]))
        return;
    *state = (Annotation){.is_system = strchr(close, '3')};
    if (state->is_system || g_hash_table_size(rewriter->plan->storage_files) == 0)
        return;
    *close = '\0';
    g_autofree char *written = g_strcompress(open + 1);
    g_autofree char *path = path_resolve(directory, written);
    state->is_in_storage_file = g_hash_table_contains(rewriter->plan->storage_files, path);
}

static void read_tokens(Rewriter *rewriter, const char *text, size_t length, const char *directory) {
    Tokens all, comments;
    scan_tokens(text, length, rewriter->arena, &all, &comments);
    Token *kept = ARENA_NEW(rewriter->arena, Token, all.end - all.first + 2), *next = kept + 1;
    rewriter->tokens.first = next;
    rewriter->annotations = ARENA_NEW(rewriter->arena, Annotation, all.end - all.first);
    Annotation state = {0};
    for (const Token *token = all.first; token < all.end; token++) {
        if (token->kind == TOKEN_DIRECTIVE) {
            read_marker(rewriter, token, directory, &state);
        } else {
            *annotation_of(rewriter, next) = state;
            *next++ = *token;
        }
    }
    *kept = all.first[-1];
    *next = *all.end;
    rewriter->tokens.end = next;
}

/* ---- Extents. Each gives the token after what it skips, and stops at the edge. ---- */

static const Token *skip_token_or_group(const Token *token) {
    const Token *partner = token_is_any(token, "( [ {") ? token_partner(token) : NULL;
    return partner ? partner + 1 : token + (token->kind != TOKEN_EDGE);
}

static const Token *skip_template_arguments(const Token *token) {
    int depth = 0;
    do {
        depth += token_is(token, "<") - token_is(token, ">");
        token = skip_token_or_group(token);
    } while (depth > 0 && token->kind != TOKEN_EDGE && !token_is(token, ";"));
    return token;
}

static const Token *skip_type(const Token *token) {
    for (;;) {
        if (token_is_any(token, "decltype __decltype typeof __typeof __typeof__ __attribute__"))
            token = skip_token_or_group(token + 1);
        else if (token_is(token, "<"))
            token = skip_template_arguments(token);
        else if (token->kind == TOKEN_WORD || token_is_any(token, ":: *"))
            token++;
        else
            return token;
    }
}

/* A delete expression has no value, so no binary operator follows it and every < in its operand opens a template's
 * arguments. */
static const Token *skip_delete_operand(const Token *token) {
    while (token->kind != TOKEN_EDGE && !token_is_any(token, "; , : ) ] }"))
        token = token_is(token, "<") ? skip_template_arguments(token) : skip_token_or_group(token);
    return token;
}

/* ---- Expressions ---- */

static bool allocates(const Token *first_argument, const Token *end) {
    for (const Token *token = first_argument; token < end; token++)
        if (token_is_any(token, "nothrow align_val_t"))
            return true;
    return false;
}

/* A bound must stay constant if a braced list follows, so then it is counted beforehand, if it is a single token. */
static void wrap_bound(Rewriter *rewriter, Tokens expression, const Token *bracket, int site) {
    const Token *bound = bracket + 1, *last = skip_token_or_group(bracket) - 2;
    const char *call = arena_printf(rewriter->arena, PROBE "counted(%d, (", site);
    if (!token_is(expression.end - 1, "}") && last >= bound)
        wrap(rewriter, bound, last, call, "))");
    else if (last == bound)
        wrap(rewriter, expression.first, expression.end - 1,
             arena_printf(rewriter->arena, "(%s%.*s)), ", call, (int)(bound->end - bound->start), bound->start), ")");
}

static void wrap_new(Rewriter *rewriter, const Token *keyword) {
    const Token *first = token_is(keyword - 1, "::") ? keyword - 1 : keyword, *type = keyword + 1;
    int flags = first == keyword ? 0 : ALLOCMATCH_GLOBAL;
    if (token_is(type, "(")) {
        type = skip_token_or_group(type);
        flags |= allocates(keyword, type) ? 0 : ALLOCMATCH_PLACED;
    }
    const Token *bound = skip_type(type), *end = bound;
    if (bound == type || token_is(type, "*"))
        return; /* the type is in parentheses, and cannot be told from placement arguments */
    while (token_is(end, "["))
        end = skip_token_or_group(end);
    flags |= end == bound ? 0 : ALLOCMATCH_ARRAY;
    flags |= rewriter->plan->lifetimes && HOOKS_ARE_AVAILABLE ? ALLOCMATCH_LIFETIMES : 0;
    if (token_is_any(end, "( {"))
        end = skip_token_or_group(end);

    int site = ++rewriter->site_count;
    bool is_attempt = rewriter->plan->throwing_constructors && rewriter->wrapping == WRAP_ALL &&
                      !annotation_of(rewriter, keyword)->is_system;
    wrap(rewriter, first, end - 1,
         arena_printf(rewriter->arena, "(" PROBE "%s(%d)," PROBE "made(%d, %d, ", is_attempt ? "Attempt" : "begin",
                      site, site, flags),
         "))");
    if (flags & ALLOCMATCH_PLACED && flags & ALLOCMATCH_ARRAY)
        wrap_bound(rewriter, (Tokens){first, end}, bound, site);
}

static void wrap_delete(Rewriter *rewriter, const Token *keyword) {
    bool is_array = token_is(keyword + 1, "[") && token_is(keyword + 2, "]");
    const Token *operand = keyword + (is_array ? 3 : 1), *end = skip_delete_operand(operand);
    if (end > operand && !token_is(keyword - 1, "="))
        wrap(rewriter, operand, end - 1,
             arena_printf(rewriter->arena, PROBE "deleting<%d>(%d, ", ++rewriter->site_count,
                          is_array ? ALLOCMATCH_ARRAY : 0),
             ", 0)");
}

/* Wraps `name` or `a->b.name` where it is plainly used rather than declared. */
static void wrap_storage(Rewriter *rewriter, const Token *name) {
    g_autofree char *text = g_strndup(name->start, (size_t)(name->end - name->start));
    if (!g_hash_table_contains(rewriter->plan->storage_variables, text) || token_is_any(name + 1, "( { :: ="))
        return;
    const Token *first = name;
    while (token_is_any(first - 1, ". -> ::") && first[-2].kind == TOKEN_WORD)
        first -= 2;
    const Token *before = token_is(first - 1, "&") ? first - 2 : first - 1;
    if (token_is_any(before, "( , = ) + ? return"))
        wrap(rewriter, first, name, PROBE "storage(", ")");
}

static void wrap_expressions(Rewriter *rewriter) {
    static const char unevaluated[] = "decltype __decltype typeof __typeof __typeof__ noexcept sizeof static_assert";
    bool wraps_all = rewriter->wrapping == WRAP_ALL;
    for (const Token *token = rewriter->tokens.first; token < rewriter->tokens.end; token++) {
        const Annotation *annotation = annotation_of(rewriter, token);
        if (token->kind != TOKEN_WORD || (annotation->is_system && !(wraps_all && rewriter->plan->library)))
            continue;
        if (token_is(token + 1, "(") && token_is_any(token, unevaluated))
            token = skip_token_or_group(token + 1) - 1;
        else if (token_is(token, "new") && !token_is(token - 1, "operator"))
            wrap_new(rewriter, token);
        else if (token_is(token, "delete") && !token_is(token - 1, "operator"))
            wrap_delete(rewriter, token);
        else if (annotation->is_in_storage_file && wraps_all)
            wrap_storage(rewriter, token);
    }
}

GString *instrument_source(const char *text, size_t length, const char *directory, const Plan *plan,
                           Wrapping wrapping) {
    g_autoptr(Arena) arena = arena_new();
    Rewriter rewriter = {.arena = arena, .plan = plan, .wrapping = wrapping};
    read_tokens(&rewriter, text, length, directory);
    if (wrapping != WRAP_NOTHING)
        wrap_expressions(&rewriter);
    GString *out = g_string_sized_new(length);
    const char *copied = text;
    for (const Token *token = rewriter.tokens.first; token < rewriter.tokens.end; token++) {
        const Annotation *annotation = annotation_of(&rewriter, token);
        if (!annotation->before && !annotation->after)
            continue;
        g_string_append_len(out, copied, token->start - copied);
        g_string_append(out, annotation->before ? annotation->before : "");
        g_string_append_len(out, token->start, token->end - token->start);
        g_string_append(out, annotation->after ? annotation->after : "");
        copied = token->end;
    }
    return g_string_append_len(out, copied, text + length - copied);
}
