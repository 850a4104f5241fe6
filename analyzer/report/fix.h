/* Turns the repair that the engine names into edits of the text, where that is safe. */
#pragma once

#include "report/source.h"

/* Replaces the bytes from `start` up to `end`; source_line_at gives their lines. */
typedef struct {
    size_t start, end;
    const char *text;
} Edit;

typedef struct {
    const char *title; /* "Use delete[]" */
    const Source *source;
    const Edit *edits; /* ascending and disjoint */
    unsigned edit_count;
} Fix;

/* NULL if the finding has no repair, or the text there is not what the repair expects. */
const Fix *fix_for_finding(Sources *sources, const Finding *finding, Arena *arena);
