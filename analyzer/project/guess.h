/* The include path of a project that has no database. */
#pragma once

#include <glib.h>

/* From the absolute paths of its files; relative folders in the result start at `root`. */
char **guess_flags(const char *root, const GPtrArray *context, const GPtrArray *walked);
