/* A patch: many fixes, merged per file. */
#pragma once

#include "report/fix.h"

typedef struct {
    const Source *source;
    GArray *edits; /* of Edit, ascending */
} FilePatch;

/* Gives an array of FilePatch. Equal edits are made once, and a fix that collides with an earlier one is left out. */
GArray *patch_new(const Fix *const *fixes, unsigned count);

/* The file's text after the edits. */
GString *patch_apply(const FilePatch *file);
/* Appends a unified diff that calls the file a/NAME and b/NAME. */
void patch_append_diff(GString *out, const FilePatch *file, const char *name);
