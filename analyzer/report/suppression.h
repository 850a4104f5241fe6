/* Suppression comments: `// allocmatch-ignore RULE[, RULE][: reason]`, beside or above either end of a finding. */
#pragma once

#include "report/fix.h"

typedef struct {
    Location location;              /* of the rule's name in the comment */
    const char *name;               /* as written: it may be no rule's */
    uint32_t first_line, last_line; /* the code that it covers */
    bool is_used;
} Suppression;

/* Appends a Suppression for each rule that a comment of the file names. */
void suppressions_read(const Source *source, Arena *arena, GArray *suppressions);

/* The edit that suppresses a finding, or NULL if its file cannot be read. */
const Fix *suppression_fix(Sources *sources, const Finding *finding, Arena *arena);
