/* File names. Folders are absolute and have no trailing slash. */
#pragma once

#include "support/arena.h"

#include <glib.h>
#include <stdbool.h>

/* Absolute, with symlinks resolved as far as the path exists. */
char *path_resolve(const char *directory, const char *path);
/* The same, but a symlink at the end stays, because a compiler looks for headers beside the link. */
char *path_resolve_folder(const char *directory, const char *path);
/* The inverse of path_from_root. */
char *path_absolute(const char *root, const char *name);

/* Whether `path` is `folder` or lies below it. */
bool path_is_within(const char *path, const char *folder);
/* The tail of `path` if it lies below `root`, "." for the root itself, else `path`. */
const char *path_from_root(const char *root, const char *path);
/* Shortens `folder` to its parent. False if it has none. */
bool path_go_up(char *folder);
const char *path_base(const char *path);

/* Orders an array of strings, for g_ptr_array_sort and qsort. */
int path_compare(const void *left, const void *right);

/* Resolves many files of few folders with one look at each folder, whose links are taken not to change meanwhile. */
typedef struct PathResolver PathResolver;

PathResolver *path_resolver_new(Arena *arena);
void path_resolver_free(PathResolver *resolver);
/* As path_resolve, but the result lives in the arena. */
const char *path_resolver_find(PathResolver *resolver, const char *directory, const char *path);
