/* Compilation databases: compile_commands.json and compile_flags.txt. */
#pragma once

#include "analysis.h"
#include "project/language.h"

typedef struct {
    CompileCommand command;
    FileKind kind;
    const char *failure; /* why the command could not be read, or NULL */
} DatabaseEntry;

/* Looks in `directory`, in its build/, and so on in each parent up to `top` (NULL for no limit), as clangd does. Adds
 * each path that it tries to `tried`, if that is given. NULL if there is none. */
char *database_find(const char *directory, const char *top, GPtrArray *tried);
/* For -p, which names the file or its folder. */
char *database_at(const char *path, GError **error);
bool database_is_flags_file(const char *path);

/* An array of DatabaseEntry, whose strings live in `arena`; only what holds C or C++ is in it. */
GArray *database_read(Arena *arena, const char *path, GError **error);
GArray *database_parse(Arena *arena, const char *path, const char *text, size_t length, GError **error);
char **database_read_flags(const char *path, GError **error);

/* What `words`, a command line or just flags, make of the source at the absolute `path`. */
DatabaseEntry database_entry(Arena *arena, const char *directory, const char *path, const char *const *words);
