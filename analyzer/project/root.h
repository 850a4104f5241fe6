/* Where a project starts. Reported paths, the configuration, the baseline and the cache are all relative to it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `paths` are the project's sources or the PATHs; `database` may be NULL. All are absolute. */
char *root_choose(const char *directory, const char *database, const GPtrArray *paths);

/* Fails for a database that was copied here along with the sources but still names the originals. */
bool root_check_database(const char *directory, const char *database, const GPtrArray *sources, GError **error);
