/* Replaces one release by another: delete, delete[] or a function of one argument. */
#include "report/fixes/draft.h"

#include <string.h>

typedef struct {
    bool is_call;
    const Token *keyword;               /* `delete` */
    const Token *head_end;              /* the last token of `delete []`, or of the callee */
    const Token *operand, *operand_end; /* the first and last, without enclosing parentheses */
} Release;

static bool read_delete(const Draft *draft, Release *release) {
    const Token *keyword = draft->first + token_is(draft->first, "::");
    if (!token_is(keyword, "delete"))
        return false;
    const Token *head_end = token_is(keyword + 1, "[") && token_is(keyword + 2, "]") ? keyword + 2 : keyword;
    bool is_enclosed = token_is(head_end + 1, "(") && token_partner(head_end + 1) == draft->last;
    *release = (Release){false, keyword, head_end, head_end + 1 + is_enclosed, draft->last - is_enclosed};
    return release->operand <= release->operand_end;
}

/* The callee must be the releasing function itself: a pointer to it may point elsewhere on another run. */
static bool read_call(const Draft *draft, Release *release) {
    const Token *open = skip_qualified_name(draft->first);
    const char *name = draft->finding->release.name;
    if (!name || open <= draft->first || !token_is(open, "(") || find_outside_brackets(open + 1, ",") != draft->last ||
        !token_is(draft->last, ")"))
        return false;
    const char *colon = strrchr(name, ':');
    *release = (Release){true, NULL, open - 1, open + 1, draft->last - 1};
    return token_is(open - 1, colon ? colon + 1 : name) && release->operand < draft->last;
}

/* ---- To a delete expression ---- */

static bool is_cxx(const Source *source) {
    if (g_str_has_suffix(source->path, ".h"))
        return has_any(source->code.first, source->code.end, ":: class namespace template");
    return !g_str_has_suffix(source->path, ".c");
}

/* Whether `delete` would take all of the operand without its parentheses. */
static bool binds_tightly(const Release *release) {
    const Token *token = release->operand + token_is(release->operand, "*");
    return find_outside_brackets(token, "+ - * ? = & < >") > release->operand_end;
}

static bool write_delete(Draft *draft, const Release *release, const char *keyword) {
    const Token *next = release->head_end + 1;
    if (!release->is_call && (release->head_end != release->keyword) == (strcmp(keyword, "delete[]") == 0))
        return false;
    if (!release->is_call && release->head_end == release->keyword) {
        draft_insert(draft, release->keyword->end, "[]");
    } else if (!release->is_call) {
        bool would_touch = next->start == release->head_end->end && !token_is(next, "(");
        draft_replace(draft, release->keyword->end, release->head_end->end, would_touch ? " " : "");
    } else if (!is_cxx(draft->source) || !token_is(draft->last + 1, ";")) {
        return false;
    } else if (binds_tightly(release)) {
        draft_replace(draft, draft->first->start, release->operand->start, arena_printf(draft->arena, "%s ", keyword));
        draft_replace(draft, release->operand_end->end, draft->last->end, "");
    } else {
        draft_replace(draft, draft->first->start, next->start, arena_printf(draft->arena, "%s ", keyword));
    }
    return true;
}

/* ---- To a call ---- */

static bool directive_has(const Token *token, const char *text) {
    return token->kind == TOKEN_DIRECTIVE &&
           memmem(token->start, (size_t)(token->end - token->start), text, strlen(text));
}

static bool directive_starts(const Token *token, const char *word) {
    return token->kind == TOKEN_DIRECTIVE && g_str_has_prefix(token->start + 1 + strspn(token->start + 1, " \t"), word);
}

/* The last #include before any code that is in force wherever the release is; or NULL. */
static const Token *find_last_include(const Draft *draft) {
    const Token *first_code = draft->source->code.first;
    while (first_code->kind == TOKEN_DIRECTIVE)
        first_code++;
    unsigned depth = 0; /* of the conditional branches, entered backwards, that do not hold the release */
    for (const Token *token = draft->first; token->kind != TOKEN_EDGE; token--) {
        if (directive_starts(token, "endif") || (depth == 0 && directive_starts(token, "el")))
            depth++;
        else if (depth > 0 && directive_starts(token, "if"))
            depth--;
        else if (depth == 0 && token < first_code && directive_starts(token, "include"))
            return token;
    }
    return NULL;
}

static void include_stdlib(Draft *draft) {
    const Source *source = draft->source;
    const char *newline = source_newline(source);
    const Token *include = find_last_include(draft);
    uint32_t line = include ? source_line_at(source, (size_t)(include->end - source->text)) : 0;
    const char *line_end = source->text + source_offset(source, line, UINT32_MAX);
    bool ends_in_comment = include && tokens_from(source->comments, line_end)[-1].end > line_end;
    if (include && !ends_in_comment)
        draft_insert(draft, line_end, arena_printf(draft->arena, "%s#include <stdlib.h>", newline));
    else
        draft_insert(draft, (include ? include : source->code.first)->start,
                     arena_printf(draft->arena, "#include <stdlib.h>%s", newline));
}

/* How this file can call the C library's free, which may take an #include. */
static const char *reach_free(Draft *draft) {
    bool has_std = false;
    bool has_global = false;
    bool may_be_hidden = false;
    for (const Token *token = draft->source->code.first; token < draft->source->code.end; token++) {
        has_std |= token < draft->first && directive_has(token, "<cstdlib>");
        has_global |= token < draft->first && directive_has(token, "<stdlib.h>");
        may_be_hidden |= token_is(token, "free") && token_is_any(token - 1, "void . -> ::");
    }
    if (has_std)
        return "std::free";
    if (!has_global)
        include_stdlib(draft);
    return may_be_hidden && is_cxx(draft->source) ? "::free" : "free";
}

/* Another library's header is taken to be included if the file already names the function or its allocator. */
static const char *reach_function(Draft *draft, const char *name) {
    if (strcmp(name, "free") == 0)
        return reach_free(draft);
    const char *allocator = draft->finding->origin.name;
    const char *names = arena_printf(draft->arena, "%s %s", name, allocator ? allocator : name);
    return has_any(draft->source->code.first, draft->source->code.end, names) ? name : NULL;
}

static bool write_call(Draft *draft, const Release *release, const char *name) {
    const char *callee = strchr(name, ' ') ? NULL : reach_function(draft, name);
    if (!callee)
        return false;
    if (release->is_call) {
        draft_replace(draft, draft->first->start, release->head_end->end, callee);
        return true;
    }
    const char *cast = draft->finding->repair.needs_cast ? "(void *)" : "";
    bool is_enclosed = release->operand_end != draft->last;
    bool keeps_parentheses = is_enclosed && *cast && !binds_tightly(release);
    draft_replace(draft, draft->first->start, (release->operand - keeps_parentheses)->start,
                  arena_printf(draft->arena, "%s(%s", callee, cast));
    if (!is_enclosed || keeps_parentheses)
        draft_insert(draft, draft->last->end, ")");
    return true;
}

const char *draft_release(Draft *draft) {
    Release release;
    if (!read_delete(draft, &release) && !read_call(draft, &release))
        return NULL;
    const char *wanted = draft->finding->repair.text;
    bool wants_delete = strcmp(wanted, "delete") == 0 || strcmp(wanted, "delete[]") == 0;
    if (!(wants_delete ? write_delete : write_call)(draft, &release, wanted))
        return NULL;
    return arena_printf(draft->arena, "Release with %s", wanted);
}
