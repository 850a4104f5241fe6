/* What git is about to commit. */
#pragma once

#include "analysis.h"

typedef struct {
    const char *top;          /* of the work tree */
    const char *const *paths; /* the staged C and C++ files; absolute, NULL-terminated */
    const Overlay *overlays;  /* the index's text of each such file, staged or not, that has unstaged edits */
    unsigned overlay_count;
} Staged;

/* For the repository of `directory`, which must be the working directory: a hook's GIT_ variables are relative to it.
 */
const Staged *staged_read(const char *directory, Arena *arena, GError **error);
