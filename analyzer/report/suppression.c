/* Reads and writes suppression comments. */
#include "report/suppression.h"

#include <string.h>

static const char marker[] = "allocmatch-ignore";

/* Keeps a comment above a long initializer from covering all of it. */
enum { LONGEST_STATEMENT_IN_TOKENS = 200 };

static uint32_t line_of(const Source *source, const char *position) {
    return source_line_at(source, (size_t)(position - source->text));
}

/* A comment that follows code covers that line. One that starts its line covers the next statement. */
static Suppression coverage(const Source *source, const Token *comment) {
    uint32_t line = line_of(source, comment->start);
    const Token *next = tokens_from(source->code, comment->start);
    if (next[-1].kind != TOKEN_EDGE && line_of(source, next[-1].end) >= line)
        return (Suppression){.first_line = line, .last_line = line};
    const Token *last = next;
    while (last < source->code.end && last - next < LONGEST_STATEMENT_IN_TOKENS && last->kind != TOKEN_DIRECTIVE &&
           !token_is_any(last, "; { }"))
        last++;
    return (Suppression){.first_line = line_of(source, next->start), .last_line = line_of(source, last->start)};
}

static const char *skip_any(const char *at, const char *end, const char *bytes) {
    while (at < end && *at && strchr(bytes, *at))
        at++;
    return at;
}

static void read_comment(const Source *source, const Token *comment, Arena *arena, GArray *suppressions) {
    const char *at = memmem(comment->start, (size_t)(comment->end - comment->start), marker, strlen(marker));
    if (!at)
        return;
    Suppression suppression = coverage(source, comment);
    at += strlen(marker);
    do {
        const char *name = skip_any(at, comment->end, " \t:([,");
        at = skip_any(name, comment->end, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
        uint32_t line = line_of(source, name);
        uint32_t column = source_column_at(source, (size_t)(name - source->text));
        suppression.name = arena_printf(arena, "%.*s", (int)(at - name), name);
        suppression.location = (Location){.path = source->path,
                                          .line = line,
                                          .column = column,
                                          .end_line = line,
                                          .end_column = column + (uint32_t)(at - name)};
        g_array_append_val(suppressions, suppression);
        at = skip_any(at, comment->end, " \t");
    } while (at < comment->end && *at == ',');
}

void suppressions_read(const Source *source, Arena *arena, GArray *suppressions) {
    for (const Token *comment = source->comments.first; comment < source->comments.end; comment++)
        read_comment(source, comment, arena, suppressions);
}

const Fix *suppression_fix(Sources *sources, const Finding *finding, Arena *arena) {
    const Source *source = sources_at(sources, &finding->location);
    if (!source)
        return NULL;
    /* Before the line's first token rather than its first byte, which may lie inside a comment or a raw string. */
    uint32_t line = finding->location.line;
    const Token *first = tokens_from(source->code, source->text + source_offset(source, line, 1));
    bool may_be_c89 = g_str_has_suffix(source->path, ".c");
    Edit edit = {.start = (size_t)(first->start - source->text), .end = (size_t)(first->start - source->text)};
    edit.text = arena_printf(arena, "%s %s %s%s%s%s", may_be_c89 ? "/*" : "//", marker, finding->rule->id,
                             may_be_c89 ? " */" : "", source_newline(source), source_indentation(source, line, arena));
    Fix fix = {arena_printf(arena, "Suppress %s here", finding->rule->id), source,
               arena_copy(arena, &edit, sizeof edit), 1};
    return arena_copy(arena, &fix, sizeof fix);
}
