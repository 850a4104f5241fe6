/* Writing the user's files. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Replaces or creates a file in one step, so that it is never seen or left half written. Unlike g_file_set_contents it
 * keeps the file's mode and owner, writes through a symbolic link, and respects a read-only file. Devices and pipes
 * are simply written to. */
bool save_file(const char *path, const char *bytes, size_t length, GError **error);

/* Writes everything to a descriptor; `name` is for the error. */
bool save_to_descriptor(int descriptor, const char *name, const char *bytes, size_t length, GError **error);
