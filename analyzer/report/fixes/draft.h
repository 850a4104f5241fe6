/* A fix in the making. Each kind of repair looks at the tokens where the engine points, and gives up on any shape that
 * it cannot edit with certainty. */
#pragma once

#include "report/fix.h"

enum { MOST_EDITS = 4 };

typedef struct {
    Arena *arena;
    Sources *sources;
    const Finding *finding;
    const Source *source;      /* of the repair's location, */
    const Token *first, *last; /* and the tokens there */
    Edit edits[MOST_EDITS];
    unsigned edit_count;
} Draft;

/* Edits must come in the order of the text. */
void draft_replace(Draft *draft, const char *start, const char *end, const char *text);
void draft_insert(Draft *draft, const char *position, const char *text);

/* The first token of a location in `source`; NULL if it is in another file, in a macro, or starts at no token. */
const Token *draft_token_at(const Source *source, const Location *location);
/* The text from the start of `first` to the end of `last`. */
const char *draft_text(const Draft *draft, const Token *first, const Token *last);
/* Whether a token from `first` up to `end` is one of `texts`, which are separated by spaces. */
bool has_any(const Token *first, const Token *end, const char *texts);
/* The first of `texts` from `token` on that lies in no bracket opened since; else the closer or edge that ends them. */
const Token *find_outside_brackets(const Token *token, const char *texts);
/* Past a name such as ::std::free. */
const Token *skip_qualified_name(const Token *token);

/* Each gives the fix's title, or NULL for no fix. */
const char *draft_release(Draft *draft);
const char *draft_owner_array(Draft *draft);
const char *draft_destructor_call(Draft *draft);
const char *draft_alignas(Draft *draft);
