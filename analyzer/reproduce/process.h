/* Runs compilers and the user's programs, each with a time limit. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *const *arguments;
    const char *directory;
    char **environment; /* NULL for ours */
    unsigned seconds;
    /* Standard error goes to this file and standard output nowhere. If NULL, both go to our standard error. */
    const char *errors;
    bool is_confined; /* may use only a few gigabytes of memory and of disk for each file */
} Job;

/* NULL if it exited with 0. Otherwise what happened, to follow its name: "crashed (Segmentation fault)". For g_free. */
char *process_run(const Job *job);
/* The same for a status from waitpid. */
char *process_describe(int status);

/* The lines of a compiler's or program's errors that say most, each after a newline. For g_free. */
char *process_complaints(const char *errors);

/* Words as a shell would take them. For g_free. */
char *shell_words(const char *const *words);
