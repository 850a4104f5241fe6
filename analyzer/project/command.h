/* Reads a compiler's command line as a build system wrote it. Nothing in it is ever run. */
#pragma once

#include "project/language.h"

#include <glib.h>

typedef struct {
    char *compiler;   /* NULL if the words start with a flag */
    GPtrArray *flags; /* without inputs, -c, and output or dependency options; those of cl in GCC's spelling */
    FileKind kind;    /* of the source, by -x, its name and the compiler's */
} CommandLine;

/* Splits as a shell would, but expands nothing. */
char **command_split(const char *text, GError **error);

/* Expands response files, which are relative to `directory`, and drops launchers and shell commands around the
 * compiler's. False if a response file cannot be read; `line` must be cleared even then. */
bool command_read(CommandLine *line, const char *const *words, const char *directory, const char *source,
                  GError **error);
void command_clear(CommandLine *line);

/* Whether the word after this option is its value. */
bool command_option_has_value(const char *option);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandLine, command_clear)
