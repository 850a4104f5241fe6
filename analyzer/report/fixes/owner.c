/* Turns unique_ptr<T> or shared_ptr<T> into the array form. That is another type, without * and ->, so every use of
 * the variable must be one that both forms have. */
#include "report/fixes/draft.h"

#include <string.h>

#define OWNERS "unique_ptr shared_ptr"

/* The > that closes OWNER<T>, given its name; NULL if there is a deleter, or T is an array already. */
static const Token *find_closer(const Token *owner) {
    if (!token_is_any(owner, OWNERS) || !token_is(owner + 1, "<"))
        return NULL;
    unsigned depth = 0;
    for (const Token *token = owner + 1; token->kind != TOKEN_EDGE && !token_is_any(token, "; ( ["); token++) {
        depth += token_is(token, "<");
        depth -= token_is(token, ">");
        if (depth == 0)
            return token;
        if (depth == 1 && token_is(token, ","))
            break;
    }
    return NULL;
}

/* For `OWNER<T> name` and `auto name = OWNER<T>(...)`, when nothing else is declared with it. */
static const Token *find_declared_type(const Token *name) {
    if (name->kind != TOKEN_WORD || !token_is(find_outside_brackets(name, "; ,"), ";"))
        return NULL;
    if (token_is(name - 1, "auto") && token_is(name + 1, "=")) {
        const Token *closer = find_closer(skip_qualified_name(name + 2) - 1);
        const Token *end = closer ? token_partner(closer + 1) : NULL;
        return end && token_is(end + 1, ";") ? closer : NULL;
    }
    if (!token_is(name - 1, ">") || (token_is(name + 1, "=") && !token_is_any(name + 2, "nullptr {")))
        return NULL;
    for (const Token *token = name - 1; token->kind != TOKEN_EDGE && !token_is_any(token, "; { }"); token--)
        if (find_closer(token) == name - 1)
            return name - 1;
    return NULL;
}

static bool takes_array_or_nothing(const Token *open) {
    if (!token_is_any(open, "( {"))
        return false;
    return token_is_any(open + 1, ") } nullptr") ||
           (token_is(open + 1, "new") && token_is(find_outside_brackets(open + 1, "[ ,"), "["));
}

/* The finding's own hand-over is known to take an array, whatever its argument looks like. */
static bool suits_array_form(const Token *use, bool is_hand_over) {
    if (find_declared_type(use))
        return false;
    if (token_is(use + 1, "."))
        return token_is_any(use + 2, "get release use_count") ||
               (token_is(use + 2, "reset") && (is_hand_over || takes_array_or_nothing(use + 3)));
    bool is_tested = token_is(use - 1, "!") || (token_is(use - 1, "(") && token_is_any(use - 2, "if while"));
    return (is_tested && !token_is(use + 1, "->")) || takes_array_or_nothing(use + 1) ||
           (is_hand_over && token_is_any(use + 1, "( {"));
}

static bool all_uses_suit(const Token *first, const Token *end, const Token *name, const Token *hand_over) {
    for (const Token *token = first; token < end; token++)
        if (token != name && tokens_are_equal(token, name) && !suits_array_form(token, token == hand_over))
            return false;
    return true;
}

/* The brace that ends a local variable's scope; NULL for a member or global, which other code can name too. */
static const Token *find_scope_end(const Token *name) {
    const Token *close = find_outside_brackets(name, "}");
    const Token *open = token_partner(close);
    if (!open || token_is(close + 1, ";"))
        return NULL;
    return token_is_any(open - 1, ") { } ; : else do try const noexcept override") ? close : NULL;
}

/* The local that `use` names, or else the file's first member or global of that name. */
static const Token *find_declaration(const Source *source, const Token *use) {
    const Token *found = NULL;
    for (const Token *token = source->code.first; token < source->code.end; token++) {
        if (!tokens_are_equal(token, use) || !find_declared_type(token))
            continue;
        const Token *scope_end = find_scope_end(token);
        if (scope_end ? token <= use && use < scope_end : !found)
            found = token;
    }
    return found;
}

/* The same for the header that goes with the hand-over's file, which then becomes the one to edit. */
static const Token *find_in_own_header(Draft *draft, const Token *use) {
    static const char *const extensions[] = {"h", "hpp", "hh", "hxx"};
    const char *path = draft->source->path;
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(extensions); i++) {
        const Source *header =
            sources_get(draft->sources, arena_printf(draft->arena, "%.*s.%s", (int)(dot - path), path, extensions[i]));
        for (const Token *token = header ? header->code.first : NULL; header && token < header->code.end; token++) {
            if (tokens_are_equal(token, use) && find_declared_type(token) && !find_scope_end(token)) {
                draft->source = header;
                return token;
            }
        }
    }
    return NULL;
}

/* The hand-over is name(...), name.reset(...), this->name.reset(...), or the right side of `auto name =`. */
static const Token *find_use(const Token *first) {
    if (token_is(first - 1, "=") && first[-2].kind == TOKEN_WORD && token_is(first - 3, "auto"))
        return first - 2;
    return token_is(first, "this") && token_is(first + 1, "->") ? first + 2 : first;
}

const char *draft_owner_array(Draft *draft) {
    const Tokens user = draft->source->code;
    const Token *use = find_use(draft->first);
    const Token *name = find_declaration(draft->source, use);
    if (!name)
        name = find_in_own_header(draft, use);
    if (!name)
        return NULL;
    /* A second declaration of the name counts as a use that does not suit, so a namesake is never edited. */
    const Token *scope_end = find_scope_end(name);
    const Tokens home = draft->source->code;
    if (scope_end ? !all_uses_suit(name, scope_end, name, use)
                  : !all_uses_suit(user.first, user.end, name, use) || !all_uses_suit(home.first, home.end, name, use))
        return NULL;
    draft_insert(draft, find_declared_type(name)[-1].end, "[]");
    return arena_printf(draft->arena, "Make %s own an array", draft_text(draft, name, name));
}
