/* Chooses the headers to precompile, from the text of the sources that are about to be parsed. */
#pragma once

#include "indexer/files.h"
#include "project/project.h"

typedef struct Planner Planner;

Planner *planner_new(Files *files, const char *root);
void planner_free(Planner *planner);

/* Lists hold the operands of #include, which live as long as the planner. */

/* For sources with equal flags: adds to `standard` each standard header that they may include and that it lacks, and to
 * `shared` the other headers that at least `min_users` of them are certain to include. */
void plan_layers(Planner *planner, const Source *const *sources, unsigned count, unsigned min_users,
                 GPtrArray *standard, GPtrArray *shared);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Planner, planner_free)
