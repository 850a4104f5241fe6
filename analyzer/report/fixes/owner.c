/* Turns unique_ptr<T> or shared_ptr<T> into the array form. That is another type, without * and ->, so every use of
 * the variable must be one that both forms have. */
#include "report/fixes/draft.h"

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

static bool suits_array_form(const Token *use) {
    if (token_is(use + 1, "."))
        return token_is_any(use + 2, "get release use_count") ||
               (token_is(use + 2, "reset") && takes_array_or_nothing(use + 3));
    bool is_tested = token_is(use - 1, "!") || (token_is(use - 1, "(") && token_is_any(use - 2, "if while"));
    return (is_tested && !token_is(use + 1, "->")) || takes_array_or_nothing(use + 1);
}

static bool all_uses_suit(const Token *first, const Token *end, const Token *name) {
    for (const Token *token = first; token < end; token++)
        if (token != name && tokens_are_equal(token, name) && !suits_array_form(token))
            return false;
    return true;
}

static bool uses_suit(const Draft *draft, const Token *name) {
    const Finding *finding = draft->finding;
    if (finding->repair.at.function)
        return all_uses_suit(name, find_outside_brackets(name, "}"), name);
    const Source *user = sources_at(draft->sources, &finding->location);
    return user && all_uses_suit(user->code.first, user->code.end, name) &&
           all_uses_suit(draft->source->code.first, draft->source->code.end, name);
}

const char *draft_owner_array(Draft *draft) {
    const Token *name = draft->first;
    const Token *closer = draft->first == draft->last ? find_declared_type(name) : NULL;
    if (!closer || !uses_suit(draft, name))
        return NULL;
    draft_insert(draft, closer[-1].end, "[]");
    return arena_printf(draft->arena, "Make %s own an array", draft_text(draft, name, name));
}
