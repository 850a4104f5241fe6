/* Mends placement new: adds the missing destructor call, or aligns the storage. */
#include "report/fixes/draft.h"

#include <inttypes.h>
#include <string.h>

/* [T *name =] new (storage) T... */
typedef struct {
    const Token *start; /* of the expression */
    const Token *storage, *storage_end;
    const Token *type, *type_end; /* `type` is NULL unless it is a plain or qualified name */
    const Token *variable;        /* that the statement declares to hold the result, or NULL */
} Placement;

static bool read_placement(const Draft *draft, Placement *placement) {
    const Token *start = draft_token_at(draft->source, &draft->finding->origin.location);
    const Token *keyword = start ? start + token_is(start, "::") : NULL;
    const Token *close =
        keyword && token_is(keyword, "new") && token_is(keyword + 1, "(") ? token_partner(keyword + 1) : NULL;
    if (!close || token_is(find_outside_brackets(close + 1, "[ ;"), "["))
        return false;
    *placement = (Placement){.start = start, .storage = keyword + 2, .storage_end = close - 1};
    const Token *after_type = skip_qualified_name(close + 1);
    if (after_type > close + 1 && token_is_any(after_type, "( { ;")) {
        placement->type = close + 1;
        placement->type_end = after_type - 1;
    }
    if (token_is(start - 1, "=") && start[-2].kind == TOKEN_WORD && token_is_any(start - 3, "* auto const"))
        placement->variable = start - 2;
    return true;
}

static bool ends_statement(const Token *token) {
    return token->kind == TOKEN_EDGE || token_is_any(token, "; { }");
}

/* The first token of a statement or declaration that reaches `token` without a condition, call or initializer list. */
static const Token *find_statement_start(const Token *token) {
    while ((token[-1].kind == TOKEN_WORD && !token_is_any(token - 1, "else do")) ||
           token_is_any(token - 1, ":: * = < >"))
        token--;
    return token;
}

/* ---- The destructor call ---- */

/* After p->~ a class's own name is always found, but a typedef such as std::string is not. */
static const char *name_destructor(const Draft *draft, const Placement *placement) {
    if (placement->type && placement->type == placement->type_end)
        return draft_text(draft, placement->type, placement->type);
    const char *type = draft->finding->repair.text;
    size_t length = strcspn(type, "<");
    if (draft->finding->repair.at.in_template || (type[length] && !g_str_has_suffix(type, ">")))
        return NULL;
    const char *colon = memrchr(type, ':', length);
    const char *name = colon ? colon + 1 : type;
    if (g_str_has_prefix(type, "std::") && g_str_has_suffix(type, "string"))
        return "basic_string";
    return arena_printf(draft->arena, "%.*s", (int)(type + length - name), name);
}

/* Whether the variable names the same thing at `site` as it does just after `from`. */
static bool stays_unchanged(const Token *variable, const Token *from, const Token *site) {
    for (const Token *token = from + 1; token < site; token++) {
        bool is_assigned = token_is(token + 1, "=") && !token_is(token + 2, "=");
        bool is_stepped = token_is_any(token + 1, "+ -") || token_is_any(token - 1, "+ - &");
        if (tokens_are_equal(token, variable) && (is_assigned || is_stepped))
            return false;
    }
    return true;
}

static const char *name_object(const Draft *draft, const Placement *placement, const Token *site) {
    if (placement->variable && stays_unchanged(placement->variable, placement->start, site))
        return draft_text(draft, placement->variable, placement->variable);
    const Token *storage = placement->storage + token_is(placement->storage, "&");
    if (!placement->type || storage != placement->storage_end || !stays_unchanged(storage, storage, site))
        return NULL;
    return arena_printf(draft->arena, "reinterpret_cast<%s *>(%s)",
                        draft_text(draft, placement->type, placement->type_end),
                        draft_text(draft, placement->storage, storage));
}

/* The placement must run exactly once before `site` on every path, and no path may have destroyed the object. */
static bool holds_object(const Draft *draft, const Placement *placement, const Token *site) {
    const Finding *finding = draft->finding;
    if (g_strcmp0(finding->origin.location.function, finding->repair.at.function) != 0 || site <= placement->start ||
        !ends_statement(find_statement_start(placement->start) - 1) ||
        site > find_outside_brackets(placement->start, "}"))
        return false;
    for (const Token *token = placement->start + 2; token < site; token++)
        if (token->kind == TOKEN_DIRECTIVE || token_is_any(token, "~ destroy_at destroy goto case default") ||
            (token_is(token, "new") && token_is(token + 1, "(")))
            return false;
    /* A site that may be skipped, or repeated, must end the storage for good. */
    bool is_reuse = finding->release.form == FORM_PLACEMENT;
    return !is_reuse || !has_any(placement->start, site, "if else for while do switch");
}

/* Whether the statement at `site` might still use the object. */
static bool may_use_object(const Draft *draft, const Placement *placement, const Token *site, const Token *end) {
    if (token_is_any(site, "return throw"))
        return has_any(site, end, "( * -> . [");
    if (draft->finding->release.form != FORM_PLACEMENT || !placement->variable)
        return false;
    const Token *arguments = token_partner(draft->first + 1 + token_is(draft->first, "::"));
    return !arguments || has_any(arguments, end, draft_text(draft, placement->variable, placement->variable));
}

/* Puts `statement` before `site`: on a line of its own, indented like `model`, if the site starts its line. */
static void insert_statement(Draft *draft, const Token *site, const Token *model, const char *statement) {
    const Source *source = draft->source;
    uint32_t line = source_line_at(source, (size_t)(site->start - source->text));
    const char *line_start = source->text + source_offset(source, line, 1);
    if (line_start + strspn(line_start, " \t") < site->start) {
        draft_insert(draft, site->start, arena_printf(draft->arena, "%s ", statement));
        return;
    }
    uint32_t model_line = source_line_at(source, (size_t)(model->start - source->text));
    draft_insert(draft, line_start,
                 arena_printf(draft->arena, "%s%s%s", source_indentation(source, model_line, draft->arena), statement,
                              source_newline(source)));
}

/* Whether control can fall from the statement before a closing brace. */
static bool is_reached(const Token *brace) {
    const Token *token = brace - 1;
    while (token->kind != TOKEN_EDGE && !ends_statement(token - 1))
        token--;
    return token_is(brace - 1, "}") || !token_is_any(token, "return throw break continue");
}

const char *draft_destructor_call(Draft *draft) {
    Placement placement;
    bool is_brace = token_is(draft->first, "}");
    const Token *site = is_brace ? draft->first : find_statement_start(draft->first);
    if (!read_placement(draft, &placement) || !holds_object(draft, &placement, site))
        return NULL;
    const char *object = name_object(draft, &placement, site);
    const char *destructor = name_destructor(draft, &placement);
    const Token *end = find_outside_brackets(site, ";");
    if (!object || !destructor || (is_brace ? !is_reached(site) : may_use_object(draft, &placement, site, end)))
        return NULL;

    const char *call = arena_printf(draft->arena, "%s->~%s();", object, destructor);
    if (ends_statement(site - 1)) {
        insert_statement(draft, site, is_brace ? find_statement_start(placement.start) : site, call);
    } else if (token_is_any(site - 1, ") else") && token_is(end, ";")) {
        draft_insert(draft, site->start, arena_printf(draft->arena, "{ %s ", call));
        draft_insert(draft, end->end, " }");
    } else {
        return NULL;
    }
    return arena_printf(draft->arena, "Call ~%s() first", destructor);
}

/* ---- alignas ---- */

/* The type, if it is certain to be complete at the declaration: sizeof takes it there. Else the number. */
static const char *name_alignment(const Draft *draft) {
    const Token *end = find_outside_brackets(draft->first, "; ,");
    const char *type = draft->finding->repair.text;
    Placement placement;
    const char *written = read_placement(draft, &placement) && placement.type
                              ? draft_text(draft, placement.type, placement.type_end)
                              : type;
    for (const Token *token = draft->first; token < end; token++) {
        const Token *close = token_is(token, "sizeof") && token_is(token + 1, "(") ? token_partner(token + 1) : NULL;
        const char *measured = close && close > token + 2 ? draft_text(draft, token + 2, close - 1) : "";
        if (strcmp(measured, written) == 0 || strcmp(measured, type) == 0)
            return measured;
    }
    int64_t alignment = draft->finding->origin.alignment;
    return alignment && !draft->finding->repair.at.in_template ? arena_printf(draft->arena, "%" PRId64, alignment)
                                                               : NULL;
}

/* Whether a declaration can begin after this token. Where there are two alignas, the stricter one counts. */
static bool precedes_declaration(const Token *token) {
    const Token *open = token_is(token, ")") ? token_partner(token) : NULL;
    return ends_statement(token) || token->kind == TOKEN_DIRECTIVE || (open && token_is(open - 1, "alignas")) ||
           (token_is(token, ":") && token_is_any(token - 1, "public protected private"));
}

const char *draft_alignas(Draft *draft) {
    const Token *start = find_statement_start(draft->first);
    /* Other declarations of the same variable would have to agree. */
    if (draft->first->kind != TOKEN_WORD || start == draft->first || !precedes_declaration(start - 1) ||
        token_is(draft->first - 1, "::") || has_any(start, draft->first, "extern template register ="))
        return NULL;
    const char *alignment = name_alignment(draft);
    if (!alignment)
        return NULL;
    draft_insert(draft, start->start, arena_printf(draft->arena, "alignas(%s) ", alignment));
    return arena_printf(draft->arena, "Add alignas(%s)", alignment);
}
