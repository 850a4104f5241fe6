/* Starts and finishes a draft, and holds what the kinds of repair share. */
#include "report/fixes/draft.h"

#include <string.h>

void draft_replace(Draft *draft, const char *start, const char *end, const char *text) {
    g_assert(draft->edit_count < MOST_EDITS);
    const char *base = draft->source->text;
    draft->edits[draft->edit_count++] = (Edit){(size_t)(start - base), (size_t)(end - base), text};
}

void draft_insert(Draft *draft, const char *position, const char *text) {
    draft_replace(draft, position, position, text);
}

const Token *draft_token_at(const Source *source, const Location *location) {
    if (location->in_macro || !location->column || g_strcmp0(location->path, source->path) != 0)
        return NULL;
    const char *position = source->text + source_offset(source, location->line, location->column);
    const Token *token = tokens_from(source->code, position);
    return token->start == position && token->kind != TOKEN_EDGE ? token : NULL;
}

const char *draft_text(const Draft *draft, const Token *first, const Token *last) {
    return arena_printf(draft->arena, "%.*s", (int)(last->end - first->start), first->start);
}

bool has_any(const Token *first, const Token *end, const char *texts) {
    for (const Token *token = first; token < end; token++)
        if (token_is_any(token, texts))
            return true;
    return false;
}

const Token *find_outside_brackets(const Token *token, const char *texts) {
    for (size_t depth = 0; token->kind != TOKEN_EDGE; token++) {
        if (depth == 0 && (token_is_any(token, texts) || token_is_any(token, ") ] }")))
            break;
        depth += token_is_any(token, "( [ {");
        depth -= token_is_any(token, ") ] }");
    }
    return token;
}

const Token *skip_qualified_name(const Token *token) {
    token += token_is(token, "::");
    while (token->kind == TOKEN_WORD && token_is(token + 1, "::"))
        token += 2;
    return token + (token->kind == TOKEN_WORD);
}

static bool swallows_comment(const Source *source, const Edit *edit) {
    return tokens_from(source->comments, source->text + edit->start)->start < source->text + edit->end;
}

static bool edits_are_sound(const Draft *draft) {
    for (unsigned i = 0; i < draft->edit_count; i++) {
        const Edit *edit = &draft->edits[i];
        if (swallows_comment(draft->source, edit) || (i > 0 && edit->start < edit[-1].end))
            return false;
    }
    return true;
}

/* A template serves types that no finding speaks of, so it is edited only when it also holds the allocation. */
static bool may_edit(const Finding *finding) {
    const Location *at = &finding->repair.at;
    const Location *origin = &finding->origin.location;
    if (!at->path || at->is_system || g_path_is_absolute(at->path))
        return false;
    return !at->in_template || (origin->in_template && g_strcmp0(origin->path, at->path) == 0);
}

static bool find_tokens(Draft *draft) {
    const Location *at = &draft->finding->repair.at;
    draft->source = sources_at(draft->sources, at);
    draft->first = draft->source ? draft_token_at(draft->source, at) : NULL;
    if (!draft->first)
        return false;
    size_t start = 0;
    size_t end = 0;
    source_span(draft->source, at, &start, &end);
    draft->last = tokens_from(draft->source->code, draft->source->text + end) - 1;
    for (const Token *token = draft->first; token <= draft->last; token++)
        if (token->kind == TOKEN_DIRECTIVE)
            return false;
    return true;
}

const Fix *fix_for_finding(Sources *sources, const Finding *finding, Arena *arena) {
    static const char *(*const drafters[])(Draft *) = {
        [REPAIR_RELEASE] = draft_release,
        [REPAIR_OWNER_ARRAY] = draft_owner_array,
        [REPAIR_DESTRUCTOR_CALL] = draft_destructor_call,
        [REPAIR_ALIGNAS] = draft_alignas,
    };
    Draft draft = {.arena = arena, .sources = sources, .finding = finding};
    if (finding->repair.kind == REPAIR_NONE || !finding->repair.text || !may_edit(finding) || !find_tokens(&draft))
        return NULL;
    const char *title = drafters[finding->repair.kind](&draft);
    if (!title || !edits_are_sound(&draft))
        return NULL;
    Fix fix = {title, draft.source, arena_copy(arena, draft.edits, sizeof draft.edits), draft.edit_count};
    return arena_copy(arena, &fix, sizeof fix);
}
