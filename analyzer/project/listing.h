/* Finds a project's C and C++ files, sources and headers alike, where no database names them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The top of the git work tree that holds `path`, or NULL. */
char *listing_git_top(const char *path);

/* Each adds absolute paths to `files`, which frees them. */
/* What git tracks below `folder` and, if asked, what it neither tracks nor ignores. False if git fails. */
bool listing_add_from_git(GPtrArray *files, const char *folder, bool with_untracked);
/* Leaves out hidden folders and CMake's own, and follows no link to a folder. */
void listing_add_from_walk(GPtrArray *files, const char *folder);
